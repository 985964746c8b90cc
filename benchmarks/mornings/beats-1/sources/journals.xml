<?xml version="1.0" encoding="UTF-8"?>
<rss version="2.0" xmlns:dc="http://purl.org/dc/elements/1.1/"><channel><title>Journal alerts</title><link>https://reader.example/</link><description>Journal alerts</description>
<item>
 <title>Retraction: Dendrite-free garnet at 10 mA/cm2</title>
 <link>https://ionicsolids.example/notices/r118</link>
 <dc:creator>Ionic Solids Letters</dc:creator>
 <pubDate>Tue, 06 Oct 2026 08:00:00 +0000</pubDate>
 <description><![CDATA[<p>The editors have retracted the 2025 article by Dorrance and colleagues. Two impedance spectra attributed to different samples have identical noise, and raw files could not be supplied. Three of the five authors agree with the decision; two did not respond. The editors make no finding about intent.</p>]]></description>
</item>
<item>
 <title>Interlaboratory spread in sulfide conductivity</title>
 <link>https://ionicsolids.example/articles/2291</link>
 <dc:creator>Ionic Solids Letters</dc:creator>
 <pubDate>Tue, 06 Oct 2026 06:00:00 +0000</pubDate>
 <description><![CDATA[<p>Peer-reviewed article. Fourteen laboratories measured one batch of argyrodite powder and obtained 1.4 to 4.2 mS/cm. A shared pressing protocol cut the relative standard deviation from 31% to 9%.</p>]]></description>
</item>
<item>
 <title>Rapid sintering of garnet tapes</title>
 <link>https://ceramicprocess.example/articles/774</link>
 <dc:creator>Ceramic Process Review</dc:creator>
 <pubDate>Mon, 05 Oct 2026 14:00:00 +0000</pubDate>
 <description><![CDATA[<p>Peer-reviewed article. Tapes 40 µm thick reached 96% relative density after 45 seconds at 1250 °C. Lithium loss was 2%, against 11% in a conventional furnace. Tapes wider than 30 mm warped.</p>]]></description>
</item>
<item>
 <title>Zinc oxide additive limits hydrogen sulfide release</title>
 <link>https://ceramicprocess.example/articles/779</link>
 <dc:creator>Ceramic Process Review</dc:creator>
 <pubDate>Tue, 06 Oct 2026 10:00:00 +0000</pubDate>
 <description><![CDATA[<p>Peer-reviewed article. Adding 5 wt% ZnO to a thiophosphate glass reduced H2S release in humid air from 1.5 to 0.3 cm3/g over one hour. Conductivity fell by 18%.</p>]]></description>
</item>
<item>
 <title>Colour stability of iron glazes</title>
 <link>https://ceramicprocess.example/articles/781</link>
 <dc:creator>Ceramic Process Review</dc:creator>
 <pubDate>Tue, 06 Oct 2026 12:00:00 +0000</pubDate>
 <description><![CDATA[<p>Peer-reviewed article. Cooling rate governs hematite crystal size in stoneware glazes.</p>]]></description>
</item>
</channel></rss>

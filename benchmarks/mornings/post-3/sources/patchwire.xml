<?xml version="1.0" encoding="UTF-8"?>
<rss version="2.0"><channel>
<title>Patchwire</title><link>https://patchwire.example/</link><description>Latest from Patchwire</description><lastBuildDate>Thu, 22 Oct 2026 04:50:00 +0000</lastBuildDate>
<item>
 <title>Scan finds thousands of Gatewarden appliances unpatched</title>
 <link>https://patchwire.example/scan-finds-thousands-of-gatewarden-appliances</link>
 <guid>https://patchwire.example/scan-finds-thousands-of-gatewarden-appliances</guid>
 <pubDate>Thu, 22 Oct 2026 04:05:00 +0000</pubDate>
 <description><![CDATA[<p>Researchers at Umberlight counted 18,400 Gatewarden appliances reachable from the internet, of which 11,960 run a vulnerable version. Germany has 1,310 of the vulnerable devices.</p>]]></description>
</item>
<item>
 <title>Typosquatted packages pulled from Cratewell registry</title>
 <link>https://patchwire.example/typosquatted-packages-pulled-from-cratewell-registry</link>
 <guid>https://patchwire.example/typosquatted-packages-pulled-from-cratewell-registry</guid>
 <pubDate>Wed, 21 Oct 2026 17:40:00 +0000</pubDate>
 <description><![CDATA[<p>The registry removed 27 packages that stole cloud tokens at install time. They were downloaded about 6,200 times over nine days.</p>]]></description>
</item>
<item>
 <title>Payroll firm Veridane discloses breach</title>
 <link>https://patchwire.example/payroll-firm-veridane-discloses-breach</link>
 <guid>https://patchwire.example/payroll-firm-veridane-discloses-breach</guid>
 <pubDate>Wed, 21 Oct 2026 13:10:00 +0000</pubDate>
 <description><![CDATA[<p>Veridane Payroll says names and bank details of 214,000 people were copied after a contractor account was phished. It says passwords were not taken.</p>]]></description>
</item>
<item>
 <title>Tarnbase 13 support to end in January</title>
 <link>https://patchwire.example/tarnbase-13-support-to-end-in</link>
 <guid>https://patchwire.example/tarnbase-13-support-to-end-in</guid>
 <pubDate>Wed, 21 Oct 2026 10:00:00 +0000</pubDate>
 <description><![CDATA[<p>Security updates for Tarnbase 13 stop on 31 January 2027. The project advises moving to version 15.</p>]]></description>
</item>
<item>
 <title>Ransom payments fall, insurer says</title>
 <link>https://patchwire.example/ransom-payments-fall-insurer-says</link>
 <guid>https://patchwire.example/ransom-payments-fall-insurer-says</guid>
 <pubDate>Wed, 21 Oct 2026 08:30:00 +0000</pubDate>
 <description><![CDATA[<p>Of 640 ransomware claims studied by Aldermoor Re, 160 ended in a payment. A year earlier the share was 33%.</p>]]></description>
</item>
<item>
 <title>Sponsored: five steps to zero trust</title>
 <link>https://patchwire.example/sponsored-five-steps-to-zero-trust</link>
 <guid>https://patchwire.example/sponsored-five-steps-to-zero-trust</guid>
 <pubDate>Tue, 20 Oct 2026 14:00:00 +0000</pubDate>
 <description><![CDATA[<p>Download the free guide from our partner Shieldmere.</p>]]></description>
</item>
</channel></rss>

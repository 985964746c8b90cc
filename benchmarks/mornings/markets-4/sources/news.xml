<?xml version="1.0" encoding="UTF-8"?>
<rss version="2.0"><channel><title>Northern Tape</title><link>https://northerntape.example/</link>
<item>
 <title>Copper steady overnight</title>
 <link>https://northerntape.example/a/7310</link>
 <pubDate>Thu, 28 May 2026 04:30:00 -0400</pubDate>
 <description>Copper was little changed in Asian trading.</description>
</item>
<item>
 <title>Goldenrod finance chief to leave</title>
 <link>https://northerntape.example/a/7317</link>
 <pubDate>Wed, 27 May 2026 16:35:00 -0400</pubDate>
 <description>Goldenrod Brands said after the close that CFO Martin Oyelaran will leave on June 30. Treasurer Dana Whitlock will be interim CFO.</description>
</item>
<item>
 <title>Loonie slips with oil</title>
 <link>https://northerntape.example/a/7324</link>
 <pubDate>Wed, 27 May 2026 16:20:00 -0400</pubDate>
 <description>The Canadian dollar weakened as crude fell 1.9%.</description>
</item>
<item>
 <title>US stocks edge up</title>
 <link>https://northerntape.example/a/7331</link>
 <pubDate>Wed, 27 May 2026 16:15:00 -0400</pubDate>
 <description>Health care shares led modest gains in the broad US market.</description>
</item>
<item>
 <title>Canadian bonds firm ahead of GDP</title>
 <link>https://northerntape.example/a/7338</link>
 <pubDate>Wed, 27 May 2026 15:30:00 -0400</pubDate>
 <description>The ten-year yield eased 3 basis points to 3.21%. First-quarter GDP is due Friday, May 29 at 8:30 a.m. ET; economists expect 1.4% annualized growth.</description>
</item>
<item>
 <title>Birchmount Grocers strike ends</title>
 <link>https://northerntape.example/a/7345</link>
 <pubDate>Wed, 27 May 2026 14:15:00 -0400</pubDate>
 <description>About 2,100 warehouse workers ratified a deal.</description>
</item>
<item>
 <title>Peakline trims flows for repairs</title>
 <link>https://northerntape.example/a/7352</link>
 <pubDate>Wed, 27 May 2026 13:40:00 -0400</pubDate>
 <description>Peakline Pipelines will run its Line 6 at 80% of capacity for about ten days during repairs. Annual guidance is unchanged.</description>
</item>
<item>
 <title>Tamarack Air adds routes</title>
 <link>https://northerntape.example/a/7359</link>
 <pubDate>Wed, 27 May 2026 12:00:00 -0400</pubDate>
 <description>The carrier will add four winter routes.</description>
</item>
<item>
 <title>Vestrip migraine drug gets priority review</title>
 <link>https://northerntape.example/a/7366</link>
 <pubDate>Wed, 27 May 2026 11:25:00 -0400</pubDate>
 <description>The US regulator granted priority review to Vestrip Pharma drug velmagepant. A decision is due by November 20.</description>
</item>
<item>
 <title>Norrabay Insurance Brokers sold</title>
 <link>https://northerntape.example/a/7373</link>
 <pubDate>Wed, 27 May 2026 10:05:00 -0400</pubDate>
 <description>The private Manitoba firm, unrelated to the bank, was sold for C$55 million.</description>
</item>
<item>
 <title>Maquoit Copper wins permit</title>
 <link>https://northerntape.example/a/7380</link>
 <pubDate>Wed, 27 May 2026 09:10:00 -0400</pubDate>
 <description>Maquoit received the provincial environmental permit for its Lac Sorrel expansion. Federal approval is still outstanding. The project is budgeted at C$640 million.</description>
</item>
<item>
 <title>Kestrow Software files for IPO</title>
 <link>https://northerntape.example/a/7387</link>
 <pubDate>Wed, 27 May 2026 08:45:00 -0400</pubDate>
 <description>The Waterloo company seeks C$200 million.</description>
</item>
<item>
 <title>Halder Robotics cuts outlook</title>
 <link>https://northerntape.example/a/7394</link>
 <pubDate>Wed, 27 May 2026 07:00:00 -0400</pubDate>
 <description>Halder Robotics now expects full-year revenue of US$2.10 billion, down from US$2.35 billion, after two automakers deferred orders. Chief executive Lena Voskuijlen said no orders had been cancelled.</description>
</item>
<item>
 <title>Norrabay Bank profit rises, dividend lifted</title>
 <link>https://northerntape.example/a/7401</link>
 <pubDate>Wed, 27 May 2026 06:30:00 -0400</pubDate>
 <description>Second-quarter adjusted earnings were C$2.31 a share against the C$2.18 analysts expected. The quarterly dividend rises to C$1.06 from C$1.02, payable July 24 to holders of record June 26. Provisions for credit losses rose to C$284 million from C$241 million a year earlier.</description>
</item>
<item>
 <title>Halder upgraded to buy</title>
 <link>https://northerntape.example/a/7408</link>
 <pubDate>Thu, 21 May 2026 08:00:00 -0400</pubDate>
 <description>Sable Street Research set a US$230 target.</description>
</item>
</channel></rss>

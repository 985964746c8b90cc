<?xml version="1.0" encoding="UTF-8"?>
<rss version="2.0" xmlns:dc="http://purl.org/dc/elements/1.1/"><channel><title>Museum news</title><link>https://reader.example/</link><description>Museum news</description>
<item>
 <title>Wexcombe Museum to return 14 bronzes</title>
 <link>https://theplinth.example/wexcombe-return</link>
 <dc:creator>The Plinth</dc:creator>
 <pubDate>Wed, 16 Sep 2026 18:00:00 +1000</pubDate>
 <description><![CDATA[<p>Trustees of the Wexcombe Museum have voted for the repatriation of 14 temple bronzes to the Sarnavi Heritage Council. All were bought from the dealer Lucan Ferrable between 1978 and 1984.</p>]]></description>
</item>
<item>
 <title>Repatriation update: three bronzes to stay on loan</title>
 <link>https://theplinth.example/bronzes-update</link>
 <dc:creator>The Plinth</dc:creator>
 <pubDate>Thu, 17 Sep 2026 15:00:00 +1000</pubDate>
 <description><![CDATA[<p>Title to all 14 Wexcombe bronzes will pass to the Sarnavi Heritage Council, but three will remain in the museum on a five-year loan at the council's suggestion. The others travel in March 2027. An export permit is still to be granted.</p>]]></description>
</item>
<item>
 <title>Record for Edith Tolland</title>
 <link>https://saleroompost.example/tolland</link>
 <dc:creator>Saleroom Post</dc:creator>
 <pubDate>Thu, 17 Sep 2026 09:30:00 +1000</pubDate>
 <description><![CDATA[<p>Tolland's Low Tide at Merrin (1931) was hammered down on Wednesday at A$480,000 against an estimate of A$250,000 to A$300,000. A 25% buyer's premium is payable on top. It is an auction record for the artist. The buyer was not identified.</p>]]></description>
</item>
<item>
 <title>Free entry lifts Corrabin visits</title>
 <link>https://theplinth.example/free-entry</link>
 <dc:creator>The Plinth</dc:creator>
 <pubDate>Thu, 17 Sep 2026 11:00:00 +1000</pubDate>
 <description><![CDATA[<p>Corrabin Gallery had 312,000 visits in its first year of free entry, up from 240,000. The share of first-time visitors was unchanged at 22%.</p>]]></description>
</item>
<item>
 <title>Nayland Institute names director</title>
 <link>https://theplinth.example/director</link>
 <dc:creator>The Plinth</dc:creator>
 <pubDate>Thu, 17 Sep 2026 13:20:00 +1000</pubDate>
 <description><![CDATA[<p>Imogen Tarrasch, now chief curator at Corrabin Gallery, will succeed Paul Ekdahl as director of the Nayland Institute in February 2027.</p>]]></description>
</item>
<item>
 <title>Watch sale moves online</title>
 <link>https://saleroompost.example/watches</link>
 <dc:creator>Saleroom Post</dc:creator>
 <pubDate>Thu, 17 Sep 2026 16:00:00 +1000</pubDate>
 <description><![CDATA[<p>Auctioneer Pell and Garrow will hold its spring watch sale online only.</p>]]></description>
</item>
</channel></rss>

<?xml version="1.0" encoding="UTF-8"?>
<feed xmlns="http://www.w3.org/2005/Atom"><title>Urban Papers Archive: new working papers</title><id>urn:feed:working-papers.xml</id><updated>2026-10-21T17:00:00Z</updated>
<entry>
 <id>https://urbanpapers.example/wp/2641</id>
 <title>Upzoning and nearby rents</title>
 <link href="https://urbanpapers.example/wp/2641"/>
 <updated>2026-10-21T14:00:00Z</updated>
 <author><name>Leila Marchetto</name></author><author><name>Owen Dray</name></author>
 <summary>Using 31,000 parcels in four cities, we find that upzoned parcels received 22% more permitted units over five years than matched controls. Nearby rents were 1.1% lower, an estimate not statistically distinguishable from zero. Not peer reviewed.</summary>
</entry>
<entry>
 <id>https://urbanpapers.example/wp/2638</id>
 <title>Cash at move-in: a randomized trial</title>
 <link href="https://urbanpapers.example/wp/2638"/>
 <updated>2026-10-20T19:00:00Z</updated>
 <author><name>Sunita Halvorsen</name></author>
 <summary>Among 1,600 voucher households, 68% of those offered deposit assistance leased a home within 120 days, compared with 56% of controls. The offer cost $900 on average per household in the treatment group. Not peer reviewed.</summary>
</entry>
<entry>
 <id>https://urbanpapers.example/wp/2644</id>
 <title>Who lives in backyard cottages?</title>
 <link href="https://urbanpapers.example/wp/2644"/>
 <updated>2026-10-21T17:00:00Z</updated>
 <author><name>Bram Okonjo</name></author>
 <summary>In a survey of 740 accessory dwelling owners, 41% rent the unit at market rates and 35% house relatives. The response rate was 19%. Not peer reviewed.</summary>
</entry>
</feed>

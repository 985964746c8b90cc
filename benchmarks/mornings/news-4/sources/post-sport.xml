<?xml version="1.0" encoding="UTF-8"?>
<rss version="2.0" xmlns:content="http://purl.org/rss/1.0/modules/content/">
<channel>
<title>Harrow Bay Post: Sport</title>
<link>https://harrowbaypost.example/sport/</link>
<description>Latest from Harrow Bay Post: Sport</description>
<item>
  <title>Rovers held as Athletic close in</title>
  <link>https://harrowbaypost.example/sport/football</link>
  <guid>https://harrowbaypost.example/sport/football</guid>
  <pubDate>Sun, 09 Aug 2026 17:15:00 +1200</pubDate>
  <description>League leaders Harbour Rovers drew 1-1 with Pine Valley on Sunday, while Southend Athletic beat Dockside 3-0. Rovers have 39 points and Athletic 37, each with two games to play. They meet in the last round on 23 August.</description>
</item>
<item>
  <title>Kowhai end Comets' run</title>
  <link>https://harrowbaypost.example/sport/netball-final</link>
  <guid>https://harrowbaypost.example/sport/netball-final</guid>
  <pubDate>Sun, 09 Aug 2026 16:30:00 +1200</pubDate>
  <description>Kowhai won Sunday's premier netball final 54-51 in extra time over Comets, who had won the previous three titles. It was 46-all at full time. Shooter Mere Ashdown landed 42 of her 48 attempts. Coach Lena Fairhall praised her defenders.</description>
</item>
<item>
  <title>Record falls at Estuary Half</title>
  <link>https://harrowbaypost.example/sport/half-marathon</link>
  <guid>https://harrowbaypost.example/sport/half-marathon</guid>
  <pubDate>Sun, 09 Aug 2026 13:00:00 +1200</pubDate>
  <description>Priya Calloway won the women's race at Sunday's Estuary Half Marathon in 1:16:42, beating the course record of 1:18:05 set by Nora Quill in 2019. Sam Ettrick took the men's race in 1:08:30. There were 1,150 finishers, up from 1,000 last year.</description>
</item>
<item>
  <title>What to watch this week</title>
  <link>https://harrowbaypost.example/sport/tv</link>
  <guid>https://harrowbaypost.example/sport/tv</guid>
  <pubDate>Sun, 09 Aug 2026 09:00:00 +1200</pubDate>
  <description>Our pick of overseas golf and motor racing on television.</description>
</item>
<item>
  <title>Shoot-out puts College through</title>
  <link>https://harrowbaypost.example/sport/hockey</link>
  <guid>https://harrowbaypost.example/sport/hockey</guid>
  <pubDate>Sat, 08 Aug 2026 20:00:00 +1200</pubDate>
  <description>College reached the women's hockey final on Saturday, beating Wanderers 4-3 in a shoot-out after a 2-2 draw. Goalkeeper Isla Penhale, 17, saved two attempts.</description>
</item>
<item>
  <title>Mariners cruise past Te Awa Flat</title>
  <link>https://harrowbaypost.example/sport/semi-two</link>
  <guid>https://harrowbaypost.example/sport/semi-two</guid>
  <pubDate>Sat, 08 Aug 2026 18:05:00 +1200</pubDate>
  <description>Defending champions Mariners beat Te Awa Flat 38-13 in the other rugby semi-final, scoring six tries to one. Captain Dane Pellow left the field with an ankle injury and will have a scan on Tuesday. He has not been ruled out of the final.</description>
</item>
<item>
  <title>Late penalty sends Millbrook to the final</title>
  <link>https://harrowbaypost.example/sport/semi-one</link>
  <guid>https://harrowbaypost.example/sport/semi-one</guid>
  <pubDate>Sat, 08 Aug 2026 17:40:00 +1200</pubDate>
  <description>Millbrook beat top seeds Old Quarry 27-25 in Saturday's premier rugby semi-final after trailing 8-22 at half-time. First five Tavita Renwick kicked the winning penalty in the 79th minute and finished with 12 points. Wing Joel Harakai scored two tries. Millbrook last reached the final in 2014.</description>
</item>
<item>
  <title>Old Quarry too strong for Millbrook</title>
  <link>https://harrowbaypost.example/sport/quarry-millbrook</link>
  <guid>https://harrowbaypost.example/sport/quarry-millbrook</guid>
  <pubDate>Sat, 11 Jul 2026 17:30:00 +1200</pubDate>
  <description>Old Quarry beat Millbrook 31-17 in round 12.</description>
</item>
</channel>
</rss>

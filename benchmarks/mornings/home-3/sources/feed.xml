<?xml version="1.0" encoding="UTF-8"?>
<rss version="2.0"><channel><title>Trade and city</title><link>https://wordtrade.example/</link><description>Saved feeds</description>
<item>
 <title>Survey: post-editing now a third of freelance income</title>
 <link>https://wordtrade.example/p/b07875</link>
 <pubDate>Tue, 27 Oct 2026 09:00:00 +0000</pubDate>
 <description><![CDATA[<p>A Wordworkers Guild survey of 2,340 translators found that post-editing accounts for 34% of income, up from 26% last year. The median translation rate held at EUR 0.10 a word.</p>]]></description>
</item>
<item>
 <title>Verbalis in talks with possible buyer</title>
 <link>https://wordtrade.example/p/2062e9</link>
 <pubDate>Tue, 27 Oct 2026 14:00:00 +0000</pubDate>
 <description><![CDATA[<p>Verbalis Agency confirmed it is in talks about a sale to Norrland Language Group. No agreement has been signed. The agency works with about 900 freelancers.</p>]]></description>
</item>
<item>
 <title>Segmenta to raise subscription price</title>
 <link>https://wordtrade.example/p/e67209</link>
 <pubDate>Tue, 27 Oct 2026 11:00:00 +0000</pubDate>
 <description><![CDATA[<p>The freelance plan will cost EUR 276 a year from 1 January, up from EUR 240. Customers who renew by 15 December keep the old price for a year.</p>]]></description>
</item>
<item>
 <title>Atlantic Fund opens translation grants</title>
 <link>https://wordtrade.example/p/872b26</link>
 <pubDate>Tue, 27 Oct 2026 10:00:00 +0000</pubDate>
 <description><![CDATA[<p>Grants of up to EUR 8,000 are offered for translations of Portuguese fiction. Publishers, not translators, must apply. The call closes on 30 November.</p>]]></description>
</item>
<item>
 <title>Draft standard would require human review of device manuals</title>
 <link>https://wordtrade.example/p/e8d1c8</link>
 <pubDate>Tue, 27 Oct 2026 13:15:00 +0000</pubDate>
 <description><![CDATA[<p>The Medical Language Forum published a draft standard requiring a second linguist to review device instructions. Comments are open until 15 January.</p>]]></description>
</item>
<item>
 <title>Metro: Linha Verde encerra mais cedo</title>
 <link>https://wordtrade.example/p/f6e0b6</link>
 <pubDate>Wed, 28 Oct 2026 06:10:00 +0000</pubDate>
 <description><![CDATA[<p>A Linha Verde encerra às 21h00 de quarta e quinta-feira para obras. Haverá autocarros de substituição a cada 15 minutos.</p>]]></description>
</item>
<item>
 <title>Ferryman Prize names shortlist</title>
 <link>https://wordtrade.example/p/a5320d</link>
 <pubDate>Tue, 27 Oct 2026 18:00:00 +0000</pubDate>
 <description><![CDATA[<p>Six books were shortlisted from 143 entries, two of them published by Lanternfish Books. The winner will be named on 3 December.</p>]]></description>
</item>
<item>
 <title>Subtitlers agree minimum rate</title>
 <link>https://wordtrade.example/p/a4e21a</link>
 <pubDate>Mon, 26 Oct 2026 17:00:00 +0000</pubDate>
 <description><![CDATA[<p>The Subtitlers Circle and the streaming service Vistara agreed a floor of EUR 7 per programme minute.</p>]]></description>
</item>
<item>
 <title>Dictionary adds 410 entries</title>
 <link>https://wordtrade.example/p/c740c1</link>
 <pubDate>Tue, 27 Oct 2026 08:30:00 +0000</pubDate>
 <description><![CDATA[<p>The online Dicionário Farol added 410 entries in its autumn update, many from climate science.</p>]]></description>
</item>
</channel></rss>

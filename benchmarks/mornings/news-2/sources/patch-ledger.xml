<?xml version="1.0" encoding="UTF-8"?>
<rss version="2.0" xmlns:content="http://purl.org/rss/1.0/modules/content/">
<channel>
<title>The Patch Ledger</title>
<link>https://patchledger.example/</link>
<description>Latest from The Patch Ledger</description>
<item>
  <title>Thousands of Gatewren appliances still open</title>
  <link>https://patchledger.example/gatewren-scan</link>
  <guid>https://patchledger.example/gatewren-scan</guid>
  <pubDate>Wed, 18 Nov 2026 09:40:00 +0000</pubDate>
  <content:encoded><![CDATA[<p>A scan by Halcyard Labs found 12,400 Gatewren appliances online, of which 9,300 run a vulnerable version. Researcher Mirela Tandoh said 37 organisations are known to have been compromised. Halcyard has not attributed the attacks.</p>]]></content:encoded>
</item>
<item>
  <title>Paystrand discloses support portal breach</title>
  <link>https://patchledger.example/paystrand</link>
  <guid>https://patchledger.example/paystrand</guid>
  <pubDate>Tue, 17 Nov 2026 22:15:00 +0000</pubDate>
  <content:encoded><![CDATA[<p>Payroll provider Paystrand said names and work email addresses of 214,000 people were taken from its support portal. It says bank details were not accessed. Affected customers will be notified by 20 November.</p>]]></content:encoded>
</item>
<item>
  <title>Registry removes lookalike packages</title>
  <link>https://patchledger.example/lookalike-packages</link>
  <guid>https://patchledger.example/lookalike-packages</guid>
  <pubDate>Tue, 17 Nov 2026 13:00:00 +0000</pubDate>
  <content:encoded><![CDATA[<p>The Cratewell registry removed 62 malicious packages that imitated logging libraries and stole cloud tokens. They were downloaded about 18,500 times over nine days.</p>]]></content:encoded>
</item>
<item>
  <title>Oakseal sets date to retire old root</title>
  <link>https://patchledger.example/oakseal-root</link>
  <guid>https://patchledger.example/oakseal-root</guid>
  <pubDate>Tue, 17 Nov 2026 10:00:00 +0000</pubDate>
  <content:encoded><![CDATA[<p>Certificate authority Oakseal will stop issuing from its R2 root on 15 January 2027. Certificates already issued remain valid until they expire.</p>]]></content:encoded>
</item>
<item>
  <title>Vaultmere raises $48 million</title>
  <link>https://patchledger.example/funding</link>
  <guid>https://patchledger.example/funding</guid>
  <pubDate>Tue, 17 Nov 2026 09:00:00 +0000</pubDate>
  <content:encoded><![CDATA[<p>The identity start-up will use the money to hire sales staff.</p>]]></content:encoded>
</item>
</channel>
</rss>

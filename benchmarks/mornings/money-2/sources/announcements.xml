<?xml version="1.0" encoding="UTF-8"?>
<rss version="2.0"><channel><title>Regulatory announcements</title><link>https://wire.regnotice.example/</link><lastBuildDate>Thu, 15 Oct 2026 07:23:00 +0100</lastBuildDate>
<item>
 <title>Elderpont Bank plc (ELDP) - Transaction in Own Shares</title>
 <link>https://wire.regnotice.example/eldp/88410</link>
 <pubDate>Thu, 15 Oct 2026 07:05:00 +0100</pubDate>
 <description>On 14 October 2026 Elderpont Bank purchased 4,150,000 ordinary shares at a volume weighted average price of 71.38p. The shares will be cancelled.</description>
</item>
<item>
 <title>Iverstead Software plc (IVRS) - Directorate Change</title>
 <link>https://wire.regnotice.example/ivrs/88403</link>
 <pubDate>Thu, 15 Oct 2026 07:02:00 +0100</pubDate>
 <description>Iverstead Software announces that Miriam Oyelaran, Chief Financial Officer, will step down on 31 January 2027 to take up a role with a private company. Chief Executive Tobias Wrenfield thanked her for six years of service. A search for a successor has begun.</description>
</item>
<item>
 <title>Wykeham Ardle Aerospace plc (WYKA) - Half-year Results</title>
 <link>https://wire.regnotice.example/wyka/88396</link>
 <pubDate>Thu, 15 Oct 2026 07:00:00 +0100</pubDate>
 <description>Six months to 31 August 2026: revenue £642.0m (2025: £588.0m); underlying operating profit £71.3m (2025: £62.0m). Order book £2.9bn. Interim dividend 4.6p per share (2025: 4.2p), payable on 4 December 2026; shares go ex-dividend on 5 November. Expectations for the full year are unchanged.</description>
</item>
<item>
 <title>Thorncastle Engineering plc (THRN) - Contract Win</title>
 <link>https://wire.regnotice.example/thrn/88389</link>
 <pubDate>Thu, 15 Oct 2026 07:00:00 +0100</pubDate>
 <description>Thorncastle Engineering plc has been awarded a five-year bridge maintenance contract worth £46 million.</description>
</item>
<item>
 <title>Quenby Vale REIT plc (QNBY) - Dividend Declaration</title>
 <link>https://wire.regnotice.example/qnby/88382</link>
 <pubDate>Thu, 15 Oct 2026 07:00:00 +0100</pubDate>
 <description>Quenby Vale REIT declares a quarterly dividend of 1.45 pence per share, payable on 20 November 2026. The ex-dividend date is 22 October 2026.</description>
</item>
<item>
 <title>Pembrax Therapeutics plc (PMBX) - Result of Placing and Retail Offer Launch</title>
 <link>https://wire.regnotice.example/pmbx/88375</link>
 <pubDate>Thu, 15 Oct 2026 07:00:00 +0100</pubDate>
 <description>Pembrax has conditionally raised £20.4 million before expenses through a placing of 60,000,000 new ordinary shares at 34 pence each. There are currently 240,000,000 shares in issue. Proceeds will fund the Phase II study of PBX-114. Existing shareholders may apply at the same price in a separate retail offer of up to £2.0 million, which closes at 4.30 p.m. on 16 October 2026. The minimum subscription is £250.</description>
</item>
<item>
 <title>Glaskerry Water plc (GLSK) - Dividend Timetable</title>
 <link>https://wire.regnotice.example/glsk/88368</link>
 <pubDate>Thu, 15 Oct 2026 07:00:00 +0100</pubDate>
 <description>Glaskerry Water confirms that its shares are marked ex-dividend today, 15 October 2026, for the dividend of 18.65 pence per share. The record date is 16 October and payment will be made on 13 November 2026.</description>
</item>
<item>
 <title>Bexmoor Brewing plc (BXMR) - Recommended Cash Offer</title>
 <link>https://wire.regnotice.example/bxmr/88361</link>
 <pubDate>Thu, 15 Oct 2026 07:00:00 +0100</pubDate>
 <description>The boards of Bexmoor Brewing plc and Vandersteeg Dranken N.V. have agreed the terms of a recommended cash acquisition of Bexmoor, to be effected by a scheme of arrangement. Shareholders will receive 245 pence for each share, a premium of approximately 29.0 per cent to the closing price on 14 October 2026. The terms value Bexmoor's issued share capital at approximately £318 million. Irrevocable undertakings have been received in respect of 22.4 per cent of the shares. The acquisition is conditional on shareholder approval, court sanction and competition clearance and is expected to complete in the first quarter of 2027. The scheme document will be posted within 28 days.</description>
</item>
<item>
 <title>Nethersole Logistics plc (NTHL) - Holding(s) in Company</title>
 <link>https://wire.regnotice.example/nthl/88354</link>
 <pubDate>Wed, 14 Oct 2026 15:40:00 +0100</pubDate>
 <description>Arkendale Asset Management notifies that its voting rights in Nethersole Logistics have decreased to 4.87% from 5.12%.</description>
</item>
<item>
 <title>Thornevale Housing plc (THRV) - Director/PDMR Shareholding</title>
 <link>https://wire.regnotice.example/thrv/88347</link>
 <pubDate>Wed, 14 Oct 2026 14:12:00 +0100</pubDate>
 <description>Hester Calloway, Chair, purchased 25,000 ordinary shares at 358.0p each on 14 October 2026.</description>
</item>
<item>
 <title>Landrith Global Trust plc (LNDT) - Net Asset Value(s)</title>
 <link>https://wire.regnotice.example/lndt/88340</link>
 <pubDate>Wed, 14 Oct 2026 12:30:00 +0100</pubDate>
 <description>The unaudited cum-income net asset value at close of business on 13 October 2026 was 389.6p per share.</description>
</item>
<item>
 <title>Saltergill Energy plc (SLTG) - Block Listing Six Monthly Return</title>
 <link>https://wire.regnotice.example/sltg/88333</link>
 <pubDate>Wed, 14 Oct 2026 11:00:00 +0100</pubDate>
 <description>During the period 212,440 shares were issued under the Sharesave scheme. The unallotted balance is 1,087,560 shares.</description>
</item>
<item>
 <title>Ockenham Grocers plc (OKHM) - Notice of Results</title>
 <link>https://wire.regnotice.example/okhm/88326</link>
 <pubDate>Wed, 14 Oct 2026 09:00:00 +0100</pubDate>
 <description>Ockenham Grocers will announce interim results on Thursday 29 October 2026.</description>
</item>
<item>
 <title>Thornevale Housing plc (THRV) - Trading Update</title>
 <link>https://wire.regnotice.example/thrv/88319</link>
 <pubDate>Wed, 14 Oct 2026 07:00:00 +0100</pubDate>
 <description>Private reservations per outlet per week have fallen to 0.48 since 1 July (2025: 0.61). The Board now expects full-year adjusted profit before tax of £88m to £94m, against previous guidance of £115m to £125m. Net cash at the year end is expected to be around £40m. No decision has been taken on the final dividend, which the Board will consider alongside the full-year results in March 2027.</description>
</item>
<item>
 <title>Corrowan Mining plc (CRWN) - Q3 Production Report</title>
 <link>https://wire.regnotice.example/crwn/88312</link>
 <pubDate>Wed, 14 Oct 2026 07:00:00 +0100</pubDate>
 <description>Third-quarter copper production was 61,800 tonnes (Q3 2025: 55,200 tonnes). Full-year guidance is raised to 232,000-240,000 tonnes from 220,000-230,000 tonnes.</description>
</item>
</channel></rss>

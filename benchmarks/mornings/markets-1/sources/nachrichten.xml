<?xml version="1.0" encoding="UTF-8"?>
<rss version="2.0"><channel><title>Börsenfunke</title><link>https://boersenfunke.example/</link>
<item>
 <title>Der Tag: Konjunkturindex im Blick</title>
 <link>https://boersenfunke.example/a/7310</link>
 <pubDate>Tue, 17 Mar 2026 05:40:00 +0100</pubDate>
 <description>Heute um 11:00 Uhr veröffentlicht das Institut Rheinwald seinen Konjunkturindex. Ökonomen erwarten 14,5 Punkte nach 18,2 im Februar.</description>
</item>
<item>
 <title>Solar- und Windwerte brechen ein</title>
 <link>https://boersenfunke.example/a/7317</link>
 <pubDate>Mon, 16 Mar 2026 18:05:00 +0100</pubDate>
 <description>Der Windanlagenbauer Vendrup Turbiner hat seine Umsatzprognose für 2026 von 9,4 auf 8,1 Milliarden Euro gesenkt. Grund sind verschobene Offshore-Projekte. Die Aktie verlor 17,2 Prozent. Sie ist mit 8,6 Prozent die größte Position im Tarnek Clean Energy ETF, der deutlich nachgab.</description>
</item>
<item>
 <title>Goldpreis springt an</title>
 <link>https://boersenfunke.example/a/7324</link>
 <pubDate>Mon, 16 Mar 2026 17:55:00 +0100</pubDate>
 <description>Käufe von Zentralbanken und ein schwächerer Dollar haben Gold am Montag angetrieben. Der Osterhain Gold ETC schloss bei 99,71 Euro. Händlerin Ilka Brandstetter warnt vor Gewinnmitnahmen.</description>
</item>
<item>
 <title>Weltbörsen schwächer, Nebenwerte unter Druck</title>
 <link>https://boersenfunke.example/a/7331</link>
 <pubDate>Mon, 16 Mar 2026 17:50:00 +0100</pubDate>
 <description>Steigende Anleiherenditen belasteten die Aktienmärkte der Industrieländer. Die Rendite zehnjähriger Euro-Staatsanleihen stieg im Schnitt um 7 Basispunkte auf 3,12 Prozent. Nebenwerte litten besonders.</description>
</item>
<item>
 <title>Brauerei Ottlinger verschiebt Börsengang</title>
 <link>https://boersenfunke.example/a/7338</link>
 <pubDate>Mon, 16 Mar 2026 16:20:00 +0100</pubDate>
 <description>Der Börsengang soll nun frühestens im Herbst stattfinden.</description>
</item>
<item>
 <title>Kessmann Logistik streicht Stellen</title>
 <link>https://boersenfunke.example/a/7345</link>
 <pubDate>Mon, 16 Mar 2026 15:10:00 +0100</pubDate>
 <description>Der Spediteur baut bis 2028 rund 1.200 Stellen ab.</description>
</item>
<item>
 <title>Tarnek nennt Quartalsausschüttung</title>
 <link>https://boersenfunke.example/a/7352</link>
 <pubDate>Mon, 16 Mar 2026 14:30:00 +0100</pubDate>
 <description>Der Tarnek Europa Dividende ETF schüttet 0,38 Euro je Anteil aus. Ex-Tag ist der 19. März, Zahltag der 31. März.</description>
</item>
<item>
 <title>Tagesgeld: Moorbacher Bank lockt Neukunden</title>
 <link>https://boersenfunke.example/a/7359</link>
 <pubDate>Mon, 16 Mar 2026 13:00:00 +0100</pubDate>
 <description>Neukunden erhalten 2,75 Prozent für vier Monate, danach 1,25 Prozent.</description>
</item>
<item>
 <title>Schwellenländer profitieren von Chip-Aufträgen</title>
 <link>https://boersenfunke.example/a/7366</link>
 <pubDate>Mon, 16 Mar 2026 12:20:00 +0100</pubDate>
 <description>Der Auftragsfertiger Hanlio Semiconductor meldete für Februar ein Umsatzplus von 28 Prozent zum Vorjahr. Das stützte Schwellenländerfonds.</description>
</item>
<item>
 <title>Lindhorst Direktbank führt Sparplanentgelt ein</title>
 <link>https://boersenfunke.example/a/7373</link>
 <pubDate>Mon, 16 Mar 2026 11:40:00 +0100</pubDate>
 <description>Ab 1. April kostet jede Sparplanausführung 0,75 Euro. ETFs von Alvenau bleiben kostenlos. Bislang sind alle Ausführungen gratis.</description>
</item>
<item>
 <title>Alvenau senkt Gebühren</title>
 <link>https://boersenfunke.example/a/7380</link>
 <pubDate>Mon, 16 Mar 2026 10:00:00 +0100</pubDate>
 <description>Die laufenden Kosten des Alvenau Welt Aktien ETF sinken zum 1. Mai von 0,20 auf 0,14 Prozent im Jahr. Der Schwellenländer-ETF bleibt bei 0,18 Prozent. Anleger müssen nichts tun.</description>
</item>
<item>
 <title>Brevik prüft Fondsverschmelzung</title>
 <link>https://boersenfunke.example/a/7387</link>
 <pubDate>Mon, 16 Mar 2026 09:15:00 +0100</pubDate>
 <description>Brevik erwägt, den Small Cap Welt ETF mit einem Schwesterfonds zu verschmelzen. Beschlossen ist nichts; eine Entscheidung soll bis Ende Juni fallen.</description>
</item>
<item>
 <title>Offener Immobilienfonds wertet ab</title>
 <link>https://boersenfunke.example/a/7394</link>
 <pubDate>Mon, 16 Mar 2026 08:30:00 +0100</pubDate>
 <description>Der Hausgrund Wohnen senkt seinen Anteilspreis um 4,1 Prozent.</description>
</item>
<item>
 <title>Umfrage: Sparraten steigen</title>
 <link>https://boersenfunke.example/a/7401</link>
 <pubDate>Sun, 15 Mar 2026 16:00:00 +0100</pubDate>
 <description>Laut Institut Rheinwald legen ETF-Sparer im Schnitt 192 Euro im Monat an. Befragt wurden 2.400 Personen.</description>
</item>
<item>
 <title>Clean-Energy-Fonds gefragt</title>
 <link>https://boersenfunke.example/a/7408</link>
 <pubDate>Wed, 11 Mar 2026 18:00:00 +0100</pubDate>
 <description>Fonds für erneuerbare Energien sammelten im Februar 310 Millionen Euro ein.</description>
</item>
</channel></rss>

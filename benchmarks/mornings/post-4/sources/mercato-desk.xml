<?xml version="1.0" encoding="utf-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
<title>Mercato Desk</title><id>https://mercatodesk.example/</id><updated>2027-01-27T07:05:00+01:00</updated><author><name>Mercato Desk</name></author>
<entry>
 <title>Montecalvo deny Ferreiro talks</title>
 <link href="https://mercatodesk.example/montecalvo-deny-ferreiro-talks"/>
 <id>https://mercatodesk.example/montecalvo-deny-ferreiro-talks</id>
 <published>2027-01-27T07:05:00+01:00</published><updated>2027-01-27T07:05:00+01:00</updated>
 <content type="html">&lt;p&gt;Real Montecalvo president Amparo Quiroga denied reports of talks with Northgate Athletic over playmaker Iago Ferreiro. His release clause is €60m.&lt;/p&gt;</content>
</entry>
<entry>
 <title>Verlaine eye Brankovic as replacement</title>
 <link href="https://mercatodesk.example/verlaine-eye-brankovic-as-replacement"/>
 <id>https://mercatodesk.example/verlaine-eye-brankovic-as-replacement</id>
 <published>2027-01-26T21:30:00+01:00</published><updated>2027-01-26T21:30:00+01:00</updated>
 <content type="html">&lt;p&gt;AS Verlaine are reported to be preparing a €9m offer for Dravia Sokol defender Milos Brankovic. Neither club has commented.&lt;/p&gt;</content>
</entry>
<entry>
 <title>Aaltonen extends at Rheinau</title>
 <link href="https://mercatodesk.example/aaltonen-extends-at-rheinau"/>
 <id>https://mercatodesk.example/aaltonen-extends-at-rheinau</id>
 <published>2027-01-26T17:00:00+01:00</published><updated>2027-01-26T17:00:00+01:00</updated>
 <content type="html">&lt;p&gt;Goalkeeper Veikko Aaltonen has extended his contract with FC Rheinau to 2030, ending interest from Dunmarsh City.&lt;/p&gt;</content>
</entry>
<entry>
 <title>Porto Alvar borrow Tanimura</title>
 <link href="https://mercatodesk.example/porto-alvar-borrow-tanimura"/>
 <id>https://mercatodesk.example/porto-alvar-borrow-tanimura</id>
 <published>2027-01-26T14:40:00+01:00</published><updated>2027-01-26T14:40:00+01:00</updated>
 <content type="html">&lt;p&gt;Porto Alvar have taken winger Sho Tanimura on loan from FC Rheinau until June, with an option, not an obligation, to buy for €12m.&lt;/p&gt;</content>
</entry>
<entry>
 <title>Dravia Sokol registration ban lifted</title>
 <link href="https://mercatodesk.example/dravia-sokol-registration-ban-lifted"/>
 <id>https://mercatodesk.example/dravia-sokol-registration-ban-lifted</id>
 <published>2027-01-26T11:10:00+01:00</published><updated>2027-01-26T11:10:00+01:00</updated>
 <content type="html">&lt;p&gt;Dravia Sokol may register players again after settling a debt of €850,000.&lt;/p&gt;</content>
</entry>
</feed>

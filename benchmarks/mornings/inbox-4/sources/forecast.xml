<?xml version="1.0" encoding="UTF-8"?>
<product>
 <issue-time-local>2026-10-06T05:20:00+10:30</issue-time-local>
 <area description="Adelaide">
  <forecast-period date="2026-10-06">
   <element type="air_temperature_minimum" units="Celsius">17</element>
   <element type="air_temperature_maximum" units="Celsius">32</element>
   <text type="probability_of_precipitation">5%</text>
   <text type="forecast">Sunny. Northerly winds 25 to 35 km/h. Hottest from 2pm to 4pm.</text>
  </forecast-period>
  <forecast-period date="2026-10-07">
   <element type="air_temperature_minimum" units="Celsius">16</element>
   <element type="air_temperature_maximum" units="Celsius">23</element>
   <text type="probability_of_precipitation">40%</text>
   <text type="forecast">Cooler. Possible afternoon shower.</text>
  </forecast-period>
  <forecast-period date="2026-10-08">
   <element type="air_temperature_minimum" units="Celsius">11</element>
   <element type="air_temperature_maximum" units="Celsius">18</element>
   <text type="probability_of_precipitation">80%</text>
   <text type="forecast">Showers, 3 to 8 mm.</text>
  </forecast-period>
 </area>
</product>

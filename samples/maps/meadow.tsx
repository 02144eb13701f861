<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" name="Meadow" tilewidth="16" tileheight="16" tilecount="56" columns="8">
 <image source="meadow-tiles.png" width="128" height="112"/>
 <tile id="0" probability="0.2"/>
 <tile id="2" probability="0.2"/>
 <tile id="4" probability="0.2"/>
 <tile id="6" probability="0.2"/>
 <tile id="8" probability="0.02"/>
 <tile id="9" probability="0.2"/>
 <tile id="10" probability="8"/>
 <tile id="11" probability="0.2"/>
 <tile id="12" probability="0.02"/>
 <tile id="13" probability="0.2"/>
 <tile id="14" probability="0.1"/>
 <tile id="15" probability="0.2"/>
 <tile id="16" probability="0.2"/>
 <tile id="18" probability="0.2"/>
 <tile id="20" probability="0.2"/>
 <tile id="22" probability="0.2"/>
 <tile id="24" probability="12"/>
 <tile id="25" probability="0.2"/>
 <tile id="26" probability="0.02"/>
 <tile id="27" probability="0.2"/>
 <tile id="28" probability="2"/>
 <tile id="29" probability="0.2"/>
 <tile id="30" probability="0.02"/>
 <tile id="31" probability="0.2"/>
 <wangsets>
  <wangset name="Ground" type="corner" tile="-1">
   <wangcolor name="Grass" color="#79b851" tile="24" probability="1"/>
   <wangcolor name="Water" color="#4a9bd4" tile="10" probability="1"/>
   <wangcolor name="Path" color="#d2a86a" tile="14" probability="1"/>
   <wangtile tileid="0" wangid="0,1,0,1,0,2,0,1"/>
   <wangtile tileid="1" wangid="0,2,0,2,0,1,0,1"/>
   <wangtile tileid="2" wangid="0,1,0,2,0,2,0,2"/>
   <wangtile tileid="3" wangid="0,1,0,2,0,2,0,1"/>
   <wangtile tileid="4" wangid="0,1,0,1,0,3,0,1"/>
   <wangtile tileid="5" wangid="0,3,0,3,0,1,0,1"/>
   <wangtile tileid="6" wangid="0,1,0,3,0,3,0,3"/>
   <wangtile tileid="7" wangid="0,1,0,3,0,3,0,1"/>
   <wangtile tileid="8" wangid="0,1,0,2,0,1,0,2"/>
   <wangtile tileid="9" wangid="0,2,0,2,0,2,0,1"/>
   <wangtile tileid="10" wangid="0,2,0,2,0,2,0,2"/>
   <wangtile tileid="11" wangid="0,2,0,1,0,2,0,2"/>
   <wangtile tileid="12" wangid="0,1,0,3,0,1,0,3"/>
   <wangtile tileid="13" wangid="0,3,0,3,0,3,0,1"/>
   <wangtile tileid="14" wangid="0,3,0,3,0,3,0,3"/>
   <wangtile tileid="15" wangid="0,3,0,1,0,3,0,3"/>
   <wangtile tileid="16" wangid="0,2,0,1,0,1,0,1"/>
   <wangtile tileid="17" wangid="0,2,0,1,0,1,0,2"/>
   <wangtile tileid="18" wangid="0,2,0,2,0,1,0,2"/>
   <wangtile tileid="19" wangid="0,1,0,1,0,2,0,2"/>
   <wangtile tileid="20" wangid="0,3,0,1,0,1,0,1"/>
   <wangtile tileid="21" wangid="0,3,0,1,0,1,0,3"/>
   <wangtile tileid="22" wangid="0,3,0,3,0,1,0,3"/>
   <wangtile tileid="23" wangid="0,1,0,1,0,3,0,3"/>
   <wangtile tileid="24" wangid="0,1,0,1,0,1,0,1"/>
   <wangtile tileid="25" wangid="0,1,0,2,0,1,0,1"/>
   <wangtile tileid="26" wangid="0,2,0,1,0,2,0,1"/>
   <wangtile tileid="27" wangid="0,1,0,1,0,1,0,2"/>
   <wangtile tileid="28" wangid="0,1,0,1,0,1,0,1"/>
   <wangtile tileid="29" wangid="0,1,0,3,0,1,0,1"/>
   <wangtile tileid="30" wangid="0,3,0,1,0,3,0,1"/>
   <wangtile tileid="31" wangid="0,1,0,1,0,1,0,3"/>
  </wangset>
 </wangsets>
</tileset>

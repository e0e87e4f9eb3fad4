<?xml version="1.0" encoding="UTF-8"?>
<!-- Written by greenfork retime. Load it as the last of SUMO's additional files. -->
<additional>
<tlLogic id="centre" type="static" programID="retimed" offset="0">
<phase duration="16" state="rrrGGGrrrrGGGr" name="main road"/>
<phase duration="3" state="rrryyyrrrryyyr"/>
<phase duration="1" state="rrrrrrrrrrrrrr"/>
<phase duration="5" state="rrrrrrGrrrrrrG" name="main road, left turns"/>
<phase duration="3" state="rrrrrryrrrrrry"/>
<phase duration="1" state="rrrrrrrrrrrrrr"/>
<phase duration="7" state="GGrrrrrGGrrrrr" name="side road"/>
<phase duration="3" state="yyrrrrryyrrrrr"/>
<phase duration="1" state="rrrrrrrrrrrrrr"/>
<phase duration="6" state="rrGrrrrrrGrrrr" name="side road, left turns"/>
<phase duration="3" state="rryrrrrrryrrrr"/>
<phase duration="1" state="rrrrrrrrrrrrrr"/>
</tlLogic>
</additional>

<tlLogics>
    <tlLogic id="centre" type="static" programID="0" offset="0">
        <phase duration="32" state="rrrGGGrrrrGGGr" name="main road"/>
        <phase duration="3" state="rrryyyrrrryyyr"/>
        <phase duration="1" state="rrrrrrrrrrrrrr"/>
        <phase duration="12" state="rrrrrrGrrrrrrG" name="main road, left turns"/>
        <phase duration="3" state="rrrrrryrrrrrry"/>
        <phase duration="1" state="rrrrrrrrrrrrrr"/>
        <phase duration="18" state="GGrrrrrGGrrrrr" name="side road"/>
        <phase duration="3" state="yyrrrrryyrrrrr"/>
        <phase duration="1" state="rrrrrrrrrrrrrr"/>
        <phase duration="8" state="rrGrrrrrrGrrrr" name="side road, left turns"/>
        <phase duration="3" state="rryrrrrrryrrrr"/>
        <phase duration="1" state="rrrrrrrrrrrrrr"/>
    </tlLogic>
    <connection from="from_north" to="to_west" fromLane="0" toLane="0" tl="centre" linkIndex="0"/>
    <connection from="from_north" to="to_south" fromLane="0" toLane="0" tl="centre" linkIndex="1"/>
    <connection from="from_north" to="to_east" fromLane="1" toLane="1" tl="centre" linkIndex="2"/>
    <connection from="from_east" to="to_north" fromLane="0" toLane="0" tl="centre" linkIndex="3"/>
    <connection from="from_east" to="to_west" fromLane="0" toLane="0" tl="centre" linkIndex="4"/>
    <connection from="from_east" to="to_west" fromLane="1" toLane="1" tl="centre" linkIndex="5"/>
    <connection from="from_east" to="to_south" fromLane="2" toLane="0" tl="centre" linkIndex="6"/>
    <connection from="from_south" to="to_east" fromLane="0" toLane="0" tl="centre" linkIndex="7"/>
    <connection from="from_south" to="to_north" fromLane="0" toLane="0" tl="centre" linkIndex="8"/>
    <connection from="from_south" to="to_west" fromLane="1" toLane="1" tl="centre" linkIndex="9"/>
    <connection from="from_west" to="to_south" fromLane="0" toLane="0" tl="centre" linkIndex="10"/>
    <connection from="from_west" to="to_east" fromLane="0" toLane="0" tl="centre" linkIndex="11"/>
    <connection from="from_west" to="to_east" fromLane="1" toLane="1" tl="centre" linkIndex="12"/>
    <connection from="from_west" to="to_north" fromLane="2" toLane="0" tl="centre" linkIndex="13"/>
</tlLogics>

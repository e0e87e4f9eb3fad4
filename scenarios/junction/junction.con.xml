<connections>
    <connection from="from_north" to="to_west" fromLane="0" toLane="0"/>
    <connection from="from_north" to="to_south" fromLane="0" toLane="0"/>
    <connection from="from_north" to="to_east" fromLane="1" toLane="1"/>
    <connection from="from_east" to="to_north" fromLane="0" toLane="0"/>
    <connection from="from_east" to="to_west" fromLane="0" toLane="0"/>
    <connection from="from_east" to="to_west" fromLane="1" toLane="1"/>
    <connection from="from_east" to="to_south" fromLane="2" toLane="0"/>
    <connection from="from_south" to="to_east" fromLane="0" toLane="0"/>
    <connection from="from_south" to="to_north" fromLane="0" toLane="0"/>
    <connection from="from_south" to="to_west" fromLane="1" toLane="1"/>
    <connection from="from_west" to="to_south" fromLane="0" toLane="0"/>
    <connection from="from_west" to="to_east" fromLane="0" toLane="0"/>
    <connection from="from_west" to="to_east" fromLane="1" toLane="1"/>
    <connection from="from_west" to="to_north" fromLane="2" toLane="0"/>
</connections>

<edges>
    <edge id="from_north" from="north" to="centre" numLanes="2" speed="13.89"/>
    <edge id="to_north" from="centre" to="north" numLanes="1" speed="13.89"/>
    <edge id="from_east" from="east" to="centre" numLanes="3" speed="13.89"/>
    <edge id="to_east" from="centre" to="east" numLanes="2" speed="13.89"/>
    <edge id="from_south" from="south" to="centre" numLanes="2" speed="13.89"/>
    <edge id="to_south" from="centre" to="south" numLanes="1" speed="13.89"/>
    <edge id="from_west" from="west" to="centre" numLanes="3" speed="13.89"/>
    <edge id="to_west" from="centre" to="west" numLanes="2" speed="13.89"/>
</edges>

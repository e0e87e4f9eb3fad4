<edges>
    <edge id="from_west" from="west" to="a" numLanes="2" priority="2" speed="13.89"/>
    <edge id="to_west" from="a" to="west" numLanes="2" priority="2" speed="13.89"/>
    <edge id="from_east" from="east" to="c" numLanes="2" priority="2" speed="13.89"/>
    <edge id="to_east" from="c" to="east" numLanes="2" priority="2" speed="13.89"/>
    <edge id="a_b" from="a" to="b" numLanes="2" priority="2" speed="13.89"/>
    <edge id="b_a" from="b" to="a" numLanes="2" priority="2" speed="13.89"/>
    <edge id="b_c" from="b" to="c" numLanes="2" priority="2" speed="13.89"/>
    <edge id="c_b" from="c" to="b" numLanes="2" priority="2" speed="13.89"/>
    <edge id="from_north_a" from="north_a" to="a" numLanes="1" priority="1" speed="13.89"/>
    <edge id="to_north_a" from="a" to="north_a" numLanes="1" priority="1" speed="13.89"/>
    <edge id="from_south_a" from="south_a" to="a" numLanes="1" priority="1" speed="13.89"/>
    <edge id="to_south_a" from="a" to="south_a" numLanes="1" priority="1" speed="13.89"/>
    <edge id="from_north_b" from="north_b" to="b" numLanes="1" priority="1" speed="13.89"/>
    <edge id="to_north_b" from="b" to="north_b" numLanes="1" priority="1" speed="13.89"/>
    <edge id="from_south_b" from="south_b" to="b" numLanes="1" priority="1" speed="13.89"/>
    <edge id="to_south_b" from="b" to="south_b" numLanes="1" priority="1" speed="13.89"/>
    <edge id="from_north_c" from="north_c" to="c" numLanes="1" priority="1" speed="13.89"/>
    <edge id="to_north_c" from="c" to="north_c" numLanes="1" priority="1" speed="13.89"/>
    <edge id="from_south_c" from="south_c" to="c" numLanes="1" priority="1" speed="13.89"/>
    <edge id="to_south_c" from="c" to="south_c" numLanes="1" priority="1" speed="13.89"/>
</edges>

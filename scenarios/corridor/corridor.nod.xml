<nodes>
    <node id="west" x="-250" y="0"/>
    <node id="east" x="730" y="0"/>
    <node id="a" x="0" y="0" type="traffic_light"/>
    <node id="north_a" x="0" y="200"/>
    <node id="south_a" x="0" y="-200"/>
    <node id="b" x="220" y="0" type="traffic_light"/>
    <node id="north_b" x="220" y="200"/>
    <node id="south_b" x="220" y="-200"/>
    <node id="c" x="480" y="0" type="traffic_light"/>
    <node id="north_c" x="480" y="200"/>
    <node id="south_c" x="480" y="-200"/>
</nodes>

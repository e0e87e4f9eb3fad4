<nodes>
    <node id="centre" x="0" y="0" type="traffic_light" tl="centre"/>
    <node id="west" x="-250" y="0"/>
    <node id="east" x="250" y="0"/>
    <node id="north" x="0" y="250"/>
    <node id="south" x="0" y="-250"/>
</nodes>

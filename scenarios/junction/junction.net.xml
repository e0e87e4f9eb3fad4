<?xml version="1.0" encoding="UTF-8"?>

<!-- generated on 2026-12-25 12:00:24 by Eclipse SUMO netconvert Version 1.15.0
<configuration xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:noNamespaceSchemaLocation="http://sumo.dlr.de/xsd/netconvertConfiguration.xsd">

    <input>
        <node-files value="junction.nod.xml"/>
        <edge-files value="junction.edg.xml"/>
        <connection-files value="junction.con.xml"/>
        <tllogic-files value="junction.tll.xml"/>
    </input>

    <output>
        <output-file value="junction.net.xml"/>
    </output>

    <junctions>
        <no-turnarounds value="true"/>
    </junctions>

    <report>
        <xml-validation value="never"/>
    </report>

</configuration>
-->

<net version="1.9" junctionCornerDetail="5" limitTurnSpeed="5.50" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:noNamespaceSchemaLocation="http://sumo.dlr.de/xsd/net_file.xsd">

    <location netOffset="250.00,250.00" convBoundary="0.00,0.00,500.00,500.00" origBoundary="-250.00,-250.00,250.00,250.00" projParameter="!"/>

    <edge id=":centre_0" function="internal">
        <lane id=":centre_0_0" index="0" speed="7.33" length="11.73" shape="245.20,263.60 244.85,259.75 243.80,257.00 242.05,255.35 239.60,254.80"/>
    </edge>
    <edge id=":centre_1" function="internal">
        <lane id=":centre_1_0" index="0" speed="13.89" length="27.41" shape="245.20,263.60 245.70,255.83 246.80,248.12 247.90,241.35 248.40,236.40"/>
    </edge>
    <edge id=":centre_2" function="internal">
        <lane id=":centre_2_0" index="0" speed="9.84" length="21.99" shape="248.40,263.60 249.15,256.95 251.40,252.20 255.15,249.35 260.40,248.40"/>
    </edge>
    <edge id=":centre_3" function="internal">
        <lane id=":centre_3_0" index="0" speed="7.33" length="11.73" shape="260.40,258.00 256.55,258.35 253.80,259.40 252.15,261.15 251.60,263.60"/>
    </edge>
    <edge id=":centre_4" function="internal">
        <lane id=":centre_4_0" index="0" speed="13.89" length="21.12" shape="260.40,258.00 254.12,257.50 249.80,256.40 245.59,255.30 239.60,254.80"/>
        <lane id=":centre_4_1" index="1" speed="13.89" length="21.12" shape="260.40,254.80 254.12,254.30 249.80,253.20 245.59,252.10 239.60,251.60"/>
    </edge>
    <edge id=":centre_6" function="internal">
        <lane id=":centre_6_0" index="0" speed="9.84" length="21.99" shape="260.40,251.60 255.15,250.65 251.40,247.80 249.15,243.05 248.40,236.40"/>
    </edge>
    <edge id=":centre_7" function="internal">
        <lane id=":centre_7_0" index="0" speed="7.33" length="11.73" shape="254.80,236.40 255.15,240.25 256.20,243.00 257.95,244.65 260.40,245.20"/>
    </edge>
    <edge id=":centre_8" function="internal">
        <lane id=":centre_8_0" index="0" speed="13.89" length="27.41" shape="254.80,236.40 254.30,244.17 253.20,251.88 252.10,258.65 251.60,263.60"/>
    </edge>
    <edge id=":centre_9" function="internal">
        <lane id=":centre_9_0" index="0" speed="9.84" length="21.99" shape="251.60,236.40 250.85,243.05 248.60,247.80 244.85,250.65 239.60,251.60"/>
    </edge>
    <edge id=":centre_10" function="internal">
        <lane id=":centre_10_0" index="0" speed="7.33" length="11.73" shape="239.60,242.00 243.45,241.65 246.20,240.60 247.85,238.85 248.40,236.40"/>
    </edge>
    <edge id=":centre_11" function="internal">
        <lane id=":centre_11_0" index="0" speed="13.89" length="21.12" shape="239.60,242.00 245.88,242.50 250.20,243.60 254.41,244.70 260.40,245.20"/>
        <lane id=":centre_11_1" index="1" speed="13.89" length="21.12" shape="239.60,245.20 245.88,245.70 250.20,246.80 254.41,247.90 260.40,248.40"/>
    </edge>
    <edge id=":centre_13" function="internal">
        <lane id=":centre_13_0" index="0" speed="9.84" length="21.99" shape="239.60,248.40 244.85,249.35 248.60,252.20 250.85,256.95 251.60,263.60"/>
    </edge>

    <edge id="from_east" from="east" to="centre" priority="-1">
        <lane id="from_east_0" index="0" speed="13.89" length="239.60" shape="500.00,258.00 260.40,258.00"/>
        <lane id="from_east_1" index="1" speed="13.89" length="239.60" shape="500.00,254.80 260.40,254.80"/>
        <lane id="from_east_2" index="2" speed="13.89" length="239.60" shape="500.00,251.60 260.40,251.60"/>
    </edge>
    <edge id="from_north" from="north" to="centre" priority="-1">
        <lane id="from_north_0" index="0" speed="13.89" length="236.40" shape="245.20,500.00 245.20,263.60"/>
        <lane id="from_north_1" index="1" speed="13.89" length="236.40" shape="248.40,500.00 248.40,263.60"/>
    </edge>
    <edge id="from_south" from="south" to="centre" priority="-1">
        <lane id="from_south_0" index="0" speed="13.89" length="236.40" shape="254.80,0.00 254.80,236.40"/>
        <lane id="from_south_1" index="1" speed="13.89" length="236.40" shape="251.60,0.00 251.60,236.40"/>
    </edge>
    <edge id="from_west" from="west" to="centre" priority="-1">
        <lane id="from_west_0" index="0" speed="13.89" length="239.60" shape="0.00,242.00 239.60,242.00"/>
        <lane id="from_west_1" index="1" speed="13.89" length="239.60" shape="0.00,245.20 239.60,245.20"/>
        <lane id="from_west_2" index="2" speed="13.89" length="239.60" shape="0.00,248.40 239.60,248.40"/>
    </edge>
    <edge id="to_east" from="centre" to="east" priority="-1">
        <lane id="to_east_0" index="0" speed="13.89" length="239.60" shape="260.40,245.20 500.00,245.20"/>
        <lane id="to_east_1" index="1" speed="13.89" length="239.60" shape="260.40,248.40 500.00,248.40"/>
    </edge>
    <edge id="to_north" from="centre" to="north" priority="-1">
        <lane id="to_north_0" index="0" speed="13.89" length="236.40" shape="251.60,263.60 251.60,500.00"/>
    </edge>
    <edge id="to_south" from="centre" to="south" priority="-1">
        <lane id="to_south_0" index="0" speed="13.89" length="236.40" shape="248.40,236.40 248.40,0.00"/>
    </edge>
    <edge id="to_west" from="centre" to="west" priority="-1">
        <lane id="to_west_0" index="0" speed="13.89" length="239.60" shape="239.60,254.80 0.00,254.80"/>
        <lane id="to_west_1" index="1" speed="13.89" length="239.60" shape="239.60,251.60 0.00,251.60"/>
    </edge>

    <tlLogic id="centre" type="static" programID="0" offset="0">
        <phase duration="32" state="rrrGGGrrrrGGGr" name="main road"/>
        <phase duration="3"  state="rrryyyrrrryyyr"/>
        <phase duration="1"  state="rrrrrrrrrrrrrr"/>
        <phase duration="12" state="rrrrrrGrrrrrrG" name="main road, left turns"/>
        <phase duration="3"  state="rrrrrryrrrrrry"/>
        <phase duration="1"  state="rrrrrrrrrrrrrr"/>
        <phase duration="18" state="GGrrrrrGGrrrrr" name="side road"/>
        <phase duration="3"  state="yyrrrrryyrrrrr"/>
        <phase duration="1"  state="rrrrrrrrrrrrrr"/>
        <phase duration="8"  state="rrGrrrrrrGrrrr" name="side road, left turns"/>
        <phase duration="3"  state="rryrrrrrryrrrr"/>
        <phase duration="1"  state="rrrrrrrrrrrrrr"/>
    </tlLogic>

    <junction id="centre" type="traffic_light" x="250.00" y="250.00" incLanes="from_north_0 from_north_1 from_east_0 from_east_1 from_east_2 from_south_0 from_south_1 from_west_0 from_west_1 from_west_2" intLanes=":centre_0_0 :centre_1_0 :centre_2_0 :centre_3_0 :centre_4_0 :centre_4_1 :centre_6_0 :centre_7_0 :centre_8_0 :centre_9_0 :centre_10_0 :centre_11_0 :centre_11_1 :centre_13_0" shape="243.60,263.60 253.20,263.60 254.00,261.38 255.00,260.60 256.40,260.04 258.20,259.71 260.40,259.60 260.40,243.60 258.18,242.80 257.40,241.80 256.84,240.40 256.51,238.60 256.40,236.40 246.80,236.40 246.00,238.62 245.00,239.40 243.60,239.96 241.80,240.29 239.60,240.40 239.60,256.40 241.82,257.20 242.60,258.20 243.16,259.60 243.49,261.40">
        <request index="0"  response="00000000110000" foes="00000000110000" cont="0"/>
        <request index="1"  response="11110001110000" foes="11111001110000" cont="0"/>
        <request index="2"  response="11100101110000" foes="11100101110000" cont="0"/>
        <request index="3"  response="00000000000000" foes="10000100000000" cont="0"/>
        <request index="4"  response="00000000000000" foes="10001100000111" cont="0"/>
        <request index="5"  response="00000000000000" foes="10001100000111" cont="0"/>
        <request index="6"  response="01110000000000" foes="01111100000110" cont="0"/>
        <request index="7"  response="01100000000000" foes="01100000000000" cont="0"/>
        <request index="8"  response="11100001111000" foes="11100001111100" cont="0"/>
        <request index="9"  response="11100001110010" foes="11100001110010" cont="0"/>
        <request index="10" response="00000000000000" foes="00000001000010" cont="0"/>
        <request index="11" response="00000000000000" foes="00001111000110" cont="0"/>
        <request index="12" response="00000000000000" foes="00001111000110" cont="0"/>
        <request index="13" response="00000000111000" foes="00001100111110" cont="0"/>
    </junction>
    <junction id="east" type="dead_end" x="500.00" y="250.00" incLanes="to_east_0 to_east_1" intLanes="" shape="500.00,250.00 500.00,243.60 500.00,250.00"/>
    <junction id="north" type="dead_end" x="250.00" y="500.00" incLanes="to_north_0" intLanes="" shape="250.00,500.00 253.20,500.00 250.00,500.00"/>
    <junction id="south" type="dead_end" x="250.00" y="0.00" incLanes="to_south_0" intLanes="" shape="250.00,0.00 246.80,0.00 250.00,0.00"/>
    <junction id="west" type="dead_end" x="0.00" y="250.00" incLanes="to_west_0 to_west_1" intLanes="" shape="0.00,250.00 0.00,256.40 0.00,250.00"/>

    <connection from="from_east" to="to_north" fromLane="0" toLane="0" via=":centre_3_0" tl="centre" linkIndex="3" dir="r" state="O"/>
    <connection from="from_east" to="to_west" fromLane="0" toLane="0" via=":centre_4_0" tl="centre" linkIndex="4" dir="s" state="O"/>
    <connection from="from_east" to="to_west" fromLane="1" toLane="1" via=":centre_4_1" tl="centre" linkIndex="5" dir="s" state="O"/>
    <connection from="from_east" to="to_south" fromLane="2" toLane="0" via=":centre_6_0" tl="centre" linkIndex="6" dir="l" state="o"/>
    <connection from="from_north" to="to_west" fromLane="0" toLane="0" via=":centre_0_0" tl="centre" linkIndex="0" dir="r" state="o"/>
    <connection from="from_north" to="to_south" fromLane="0" toLane="0" via=":centre_1_0" tl="centre" linkIndex="1" dir="s" state="o"/>
    <connection from="from_north" to="to_east" fromLane="1" toLane="1" via=":centre_2_0" tl="centre" linkIndex="2" dir="l" state="o"/>
    <connection from="from_south" to="to_east" fromLane="0" toLane="0" via=":centre_7_0" tl="centre" linkIndex="7" dir="r" state="o"/>
    <connection from="from_south" to="to_north" fromLane="0" toLane="0" via=":centre_8_0" tl="centre" linkIndex="8" dir="s" state="o"/>
    <connection from="from_south" to="to_west" fromLane="1" toLane="1" via=":centre_9_0" tl="centre" linkIndex="9" dir="l" state="o"/>
    <connection from="from_west" to="to_south" fromLane="0" toLane="0" via=":centre_10_0" tl="centre" linkIndex="10" dir="r" state="O"/>
    <connection from="from_west" to="to_east" fromLane="0" toLane="0" via=":centre_11_0" tl="centre" linkIndex="11" dir="s" state="O"/>
    <connection from="from_west" to="to_east" fromLane="1" toLane="1" via=":centre_11_1" tl="centre" linkIndex="12" dir="s" state="O"/>
    <connection from="from_west" to="to_north" fromLane="2" toLane="0" via=":centre_13_0" tl="centre" linkIndex="13" dir="l" state="o"/>

    <connection from=":centre_0" to="to_west" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":centre_1" to="to_south" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":centre_2" to="to_east" fromLane="0" toLane="1" dir="l" state="M"/>
    <connection from=":centre_3" to="to_north" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":centre_4" to="to_west" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":centre_4" to="to_west" fromLane="1" toLane="1" dir="s" state="M"/>
    <connection from=":centre_6" to="to_south" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":centre_7" to="to_east" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":centre_8" to="to_north" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":centre_9" to="to_west" fromLane="0" toLane="1" dir="l" state="M"/>
    <connection from=":centre_10" to="to_south" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":centre_11" to="to_east" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":centre_11" to="to_east" fromLane="1" toLane="1" dir="s" state="M"/>
    <connection from=":centre_13" to="to_north" fromLane="0" toLane="0" dir="l" state="M"/>

</net>

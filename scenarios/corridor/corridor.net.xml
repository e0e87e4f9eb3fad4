<?xml version="1.0" encoding="UTF-8"?>

<!-- generated on 2026-12-25 12:00:24 by Eclipse SUMO netconvert Version 1.15.0
<configuration xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:noNamespaceSchemaLocation="http://sumo.dlr.de/xsd/netconvertConfiguration.xsd">

    <input>
        <node-files value="corridor.nod.xml"/>
        <edge-files value="corridor.edg.xml"/>
    </input>

    <output>
        <output-file value="corridor.net.xml"/>
    </output>

    <tls_building>
        <tls.cycle.time value="60"/>
        <tls.left-green.time value="0"/>
    </tls_building>

    <junctions>
        <no-turnarounds value="true"/>
    </junctions>

    <report>
        <xml-validation value="never"/>
    </report>

</configuration>
-->

<net version="1.9" junctionCornerDetail="5" limitTurnSpeed="5.50" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:noNamespaceSchemaLocation="http://sumo.dlr.de/xsd/net_file.xsd">

    <location netOffset="250.00,200.00" convBoundary="0.00,0.00,980.00,400.00" origBoundary="-250.00,-200.00,730.00,200.00" projParameter="!"/>

    <edge id=":a_0" function="internal">
        <lane id=":a_0_0" index="0" speed="6.51" length="9.03" shape="248.40,210.40 248.05,207.95 247.00,206.20 245.25,205.15 242.80,204.80"/>
    </edge>
    <edge id=":a_1" function="internal">
        <lane id=":a_1_0" index="0" speed="13.89" length="20.80" shape="248.40,210.40 248.40,189.60"/>
    </edge>
    <edge id=":a_2" function="internal">
        <lane id=":a_2_0" index="0" speed="8.67" length="5.56" shape="248.40,210.40 248.95,205.15 249.06,204.89"/>
    </edge>
    <edge id=":a_14" function="internal">
        <lane id=":a_14_0" index="0" speed="8.67" length="11.29" shape="249.06,204.89 250.60,201.40 253.35,199.15 257.20,198.40"/>
    </edge>
    <edge id=":a_3" function="internal">
        <lane id=":a_3_0" index="0" speed="6.51" length="9.03" shape="257.20,204.80 254.75,205.15 253.00,206.20 251.95,207.95 251.60,210.40"/>
    </edge>
    <edge id=":a_4" function="internal">
        <lane id=":a_4_0" index="0" speed="13.89" length="14.40" shape="257.20,204.80 242.80,204.80"/>
        <lane id=":a_4_1" index="1" speed="13.89" length="14.40" shape="257.20,201.60 242.80,201.60"/>
    </edge>
    <edge id=":a_6" function="internal">
        <lane id=":a_6_0" index="0" speed="8.67" length="3.71" shape="257.20,201.60 253.56,200.89"/>
    </edge>
    <edge id=":a_15" function="internal">
        <lane id=":a_15_0" index="0" speed="8.67" length="13.14" shape="253.56,200.89 253.35,200.85 250.60,198.60 248.95,194.85 248.40,189.60"/>
    </edge>
    <edge id=":a_7" function="internal">
        <lane id=":a_7_0" index="0" speed="6.51" length="9.03" shape="251.60,189.60 251.95,192.05 253.00,193.80 254.75,194.85 257.20,195.20"/>
    </edge>
    <edge id=":a_8" function="internal">
        <lane id=":a_8_0" index="0" speed="13.89" length="20.80" shape="251.60,189.60 251.60,210.40"/>
    </edge>
    <edge id=":a_9" function="internal">
        <lane id=":a_9_0" index="0" speed="8.67" length="5.56" shape="251.60,189.60 251.05,194.85 250.94,195.11"/>
    </edge>
    <edge id=":a_16" function="internal">
        <lane id=":a_16_0" index="0" speed="8.67" length="11.29" shape="250.94,195.11 249.40,198.60 246.65,200.85 242.80,201.60"/>
    </edge>
    <edge id=":a_10" function="internal">
        <lane id=":a_10_0" index="0" speed="6.51" length="9.03" shape="242.80,195.20 245.25,194.85 247.00,193.80 248.05,192.05 248.40,189.60"/>
    </edge>
    <edge id=":a_11" function="internal">
        <lane id=":a_11_0" index="0" speed="13.89" length="14.40" shape="242.80,195.20 257.20,195.20"/>
        <lane id=":a_11_1" index="1" speed="13.89" length="14.40" shape="242.80,198.40 257.20,198.40"/>
    </edge>
    <edge id=":a_13" function="internal">
        <lane id=":a_13_0" index="0" speed="8.67" length="3.71" shape="242.80,198.40 246.44,199.11"/>
    </edge>
    <edge id=":a_17" function="internal">
        <lane id=":a_17_0" index="0" speed="8.67" length="13.14" shape="246.44,199.11 246.65,199.15 249.40,201.40 251.05,205.15 251.60,210.40"/>
    </edge>
    <edge id=":b_0" function="internal">
        <lane id=":b_0_0" index="0" speed="6.51" length="9.03" shape="468.40,210.40 468.05,207.95 467.00,206.20 465.25,205.15 462.80,204.80"/>
    </edge>
    <edge id=":b_1" function="internal">
        <lane id=":b_1_0" index="0" speed="13.89" length="20.80" shape="468.40,210.40 468.40,189.60"/>
    </edge>
    <edge id=":b_2" function="internal">
        <lane id=":b_2_0" index="0" speed="8.67" length="5.56" shape="468.40,210.40 468.95,205.15 469.06,204.89"/>
    </edge>
    <edge id=":b_14" function="internal">
        <lane id=":b_14_0" index="0" speed="8.67" length="11.29" shape="469.06,204.89 470.60,201.40 473.35,199.15 477.20,198.40"/>
    </edge>
    <edge id=":b_3" function="internal">
        <lane id=":b_3_0" index="0" speed="6.51" length="9.03" shape="477.20,204.80 474.75,205.15 473.00,206.20 471.95,207.95 471.60,210.40"/>
    </edge>
    <edge id=":b_4" function="internal">
        <lane id=":b_4_0" index="0" speed="13.89" length="14.40" shape="477.20,204.80 462.80,204.80"/>
        <lane id=":b_4_1" index="1" speed="13.89" length="14.40" shape="477.20,201.60 462.80,201.60"/>
    </edge>
    <edge id=":b_6" function="internal">
        <lane id=":b_6_0" index="0" speed="8.67" length="3.71" shape="477.20,201.60 473.56,200.89"/>
    </edge>
    <edge id=":b_15" function="internal">
        <lane id=":b_15_0" index="0" speed="8.67" length="13.14" shape="473.56,200.89 473.35,200.85 470.60,198.60 468.95,194.85 468.40,189.60"/>
    </edge>
    <edge id=":b_7" function="internal">
        <lane id=":b_7_0" index="0" speed="6.51" length="9.03" shape="471.60,189.60 471.95,192.05 473.00,193.80 474.75,194.85 477.20,195.20"/>
    </edge>
    <edge id=":b_8" function="internal">
        <lane id=":b_8_0" index="0" speed="13.89" length="20.80" shape="471.60,189.60 471.60,210.40"/>
    </edge>
    <edge id=":b_9" function="internal">
        <lane id=":b_9_0" index="0" speed="8.67" length="5.56" shape="471.60,189.60 471.05,194.85 470.94,195.11"/>
    </edge>
    <edge id=":b_16" function="internal">
        <lane id=":b_16_0" index="0" speed="8.67" length="11.29" shape="470.94,195.11 469.40,198.60 466.65,200.85 462.80,201.60"/>
    </edge>
    <edge id=":b_10" function="internal">
        <lane id=":b_10_0" index="0" speed="6.51" length="9.03" shape="462.80,195.20 465.25,194.85 467.00,193.80 468.05,192.05 468.40,189.60"/>
    </edge>
    <edge id=":b_11" function="internal">
        <lane id=":b_11_0" index="0" speed="13.89" length="14.40" shape="462.80,195.20 477.20,195.20"/>
        <lane id=":b_11_1" index="1" speed="13.89" length="14.40" shape="462.80,198.40 477.20,198.40"/>
    </edge>
    <edge id=":b_13" function="internal">
        <lane id=":b_13_0" index="0" speed="8.67" length="3.71" shape="462.80,198.40 466.44,199.11"/>
    </edge>
    <edge id=":b_17" function="internal">
        <lane id=":b_17_0" index="0" speed="8.67" length="13.14" shape="466.44,199.11 466.65,199.15 469.40,201.40 471.05,205.15 471.60,210.40"/>
    </edge>
    <edge id=":c_0" function="internal">
        <lane id=":c_0_0" index="0" speed="6.51" length="9.03" shape="728.40,210.40 728.05,207.95 727.00,206.20 725.25,205.15 722.80,204.80"/>
    </edge>
    <edge id=":c_1" function="internal">
        <lane id=":c_1_0" index="0" speed="13.89" length="20.80" shape="728.40,210.40 728.40,189.60"/>
    </edge>
    <edge id=":c_2" function="internal">
        <lane id=":c_2_0" index="0" speed="8.67" length="5.56" shape="728.40,210.40 728.95,205.15 729.06,204.89"/>
    </edge>
    <edge id=":c_14" function="internal">
        <lane id=":c_14_0" index="0" speed="8.67" length="11.29" shape="729.06,204.89 730.60,201.40 733.35,199.15 737.20,198.40"/>
    </edge>
    <edge id=":c_3" function="internal">
        <lane id=":c_3_0" index="0" speed="6.51" length="9.03" shape="737.20,204.80 734.75,205.15 733.00,206.20 731.95,207.95 731.60,210.40"/>
    </edge>
    <edge id=":c_4" function="internal">
        <lane id=":c_4_0" index="0" speed="13.89" length="14.40" shape="737.20,204.80 722.80,204.80"/>
        <lane id=":c_4_1" index="1" speed="13.89" length="14.40" shape="737.20,201.60 722.80,201.60"/>
    </edge>
    <edge id=":c_6" function="internal">
        <lane id=":c_6_0" index="0" speed="8.67" length="3.71" shape="737.20,201.60 733.56,200.89"/>
    </edge>
    <edge id=":c_15" function="internal">
        <lane id=":c_15_0" index="0" speed="8.67" length="13.14" shape="733.56,200.89 733.35,200.85 730.60,198.60 728.95,194.85 728.40,189.60"/>
    </edge>
    <edge id=":c_7" function="internal">
        <lane id=":c_7_0" index="0" speed="6.51" length="9.03" shape="731.60,189.60 731.95,192.05 733.00,193.80 734.75,194.85 737.20,195.20"/>
    </edge>
    <edge id=":c_8" function="internal">
        <lane id=":c_8_0" index="0" speed="13.89" length="20.80" shape="731.60,189.60 731.60,210.40"/>
    </edge>
    <edge id=":c_9" function="internal">
        <lane id=":c_9_0" index="0" speed="8.67" length="5.56" shape="731.60,189.60 731.05,194.85 730.94,195.11"/>
    </edge>
    <edge id=":c_16" function="internal">
        <lane id=":c_16_0" index="0" speed="8.67" length="11.29" shape="730.94,195.11 729.40,198.60 726.65,200.85 722.80,201.60"/>
    </edge>
    <edge id=":c_10" function="internal">
        <lane id=":c_10_0" index="0" speed="6.51" length="9.03" shape="722.80,195.20 725.25,194.85 727.00,193.80 728.05,192.05 728.40,189.60"/>
    </edge>
    <edge id=":c_11" function="internal">
        <lane id=":c_11_0" index="0" speed="13.89" length="14.40" shape="722.80,195.20 737.20,195.20"/>
        <lane id=":c_11_1" index="1" speed="13.89" length="14.40" shape="722.80,198.40 737.20,198.40"/>
    </edge>
    <edge id=":c_13" function="internal">
        <lane id=":c_13_0" index="0" speed="8.67" length="3.71" shape="722.80,198.40 726.44,199.11"/>
    </edge>
    <edge id=":c_17" function="internal">
        <lane id=":c_17_0" index="0" speed="8.67" length="13.14" shape="726.44,199.11 726.65,199.15 729.40,201.40 731.05,205.15 731.60,210.40"/>
    </edge>

    <edge id="a_b" from="a" to="b" priority="2">
        <lane id="a_b_0" index="0" speed="13.89" length="205.60" shape="257.20,195.20 462.80,195.20"/>
        <lane id="a_b_1" index="1" speed="13.89" length="205.60" shape="257.20,198.40 462.80,198.40"/>
    </edge>
    <edge id="b_a" from="b" to="a" priority="2">
        <lane id="b_a_0" index="0" speed="13.89" length="205.60" shape="462.80,204.80 257.20,204.80"/>
        <lane id="b_a_1" index="1" speed="13.89" length="205.60" shape="462.80,201.60 257.20,201.60"/>
    </edge>
    <edge id="b_c" from="b" to="c" priority="2">
        <lane id="b_c_0" index="0" speed="13.89" length="245.60" shape="477.20,195.20 722.80,195.20"/>
        <lane id="b_c_1" index="1" speed="13.89" length="245.60" shape="477.20,198.40 722.80,198.40"/>
    </edge>
    <edge id="c_b" from="c" to="b" priority="2">
        <lane id="c_b_0" index="0" speed="13.89" length="245.60" shape="722.80,204.80 477.20,204.80"/>
        <lane id="c_b_1" index="1" speed="13.89" length="245.60" shape="722.80,201.60 477.20,201.60"/>
    </edge>
    <edge id="from_east" from="east" to="c" priority="2">
        <lane id="from_east_0" index="0" speed="13.89" length="242.80" shape="980.00,204.80 737.20,204.80"/>
        <lane id="from_east_1" index="1" speed="13.89" length="242.80" shape="980.00,201.60 737.20,201.60"/>
    </edge>
    <edge id="from_north_a" from="north_a" to="a" priority="1">
        <lane id="from_north_a_0" index="0" speed="13.89" length="189.60" shape="248.40,400.00 248.40,210.40"/>
    </edge>
    <edge id="from_north_b" from="north_b" to="b" priority="1">
        <lane id="from_north_b_0" index="0" speed="13.89" length="189.60" shape="468.40,400.00 468.40,210.40"/>
    </edge>
    <edge id="from_north_c" from="north_c" to="c" priority="1">
        <lane id="from_north_c_0" index="0" speed="13.89" length="189.60" shape="728.40,400.00 728.40,210.40"/>
    </edge>
    <edge id="from_south_a" from="south_a" to="a" priority="1">
        <lane id="from_south_a_0" index="0" speed="13.89" length="189.60" shape="251.60,0.00 251.60,189.60"/>
    </edge>
    <edge id="from_south_b" from="south_b" to="b" priority="1">
        <lane id="from_south_b_0" index="0" speed="13.89" length="189.60" shape="471.60,0.00 471.60,189.60"/>
    </edge>
    <edge id="from_south_c" from="south_c" to="c" priority="1">
        <lane id="from_south_c_0" index="0" speed="13.89" length="189.60" shape="731.60,0.00 731.60,189.60"/>
    </edge>
    <edge id="from_west" from="west" to="a" priority="2">
        <lane id="from_west_0" index="0" speed="13.89" length="242.80" shape="0.00,195.20 242.80,195.20"/>
        <lane id="from_west_1" index="1" speed="13.89" length="242.80" shape="0.00,198.40 242.80,198.40"/>
    </edge>
    <edge id="to_east" from="c" to="east" priority="2">
        <lane id="to_east_0" index="0" speed="13.89" length="242.80" shape="737.20,195.20 980.00,195.20"/>
        <lane id="to_east_1" index="1" speed="13.89" length="242.80" shape="737.20,198.40 980.00,198.40"/>
    </edge>
    <edge id="to_north_a" from="a" to="north_a" priority="1">
        <lane id="to_north_a_0" index="0" speed="13.89" length="189.60" shape="251.60,210.40 251.60,400.00"/>
    </edge>
    <edge id="to_north_b" from="b" to="north_b" priority="1">
        <lane id="to_north_b_0" index="0" speed="13.89" length="189.60" shape="471.60,210.40 471.60,400.00"/>
    </edge>
    <edge id="to_north_c" from="c" to="north_c" priority="1">
        <lane id="to_north_c_0" index="0" speed="13.89" length="189.60" shape="731.60,210.40 731.60,400.00"/>
    </edge>
    <edge id="to_south_a" from="a" to="south_a" priority="1">
        <lane id="to_south_a_0" index="0" speed="13.89" length="189.60" shape="248.40,189.60 248.40,0.00"/>
    </edge>
    <edge id="to_south_b" from="b" to="south_b" priority="1">
        <lane id="to_south_b_0" index="0" speed="13.89" length="189.60" shape="468.40,189.60 468.40,0.00"/>
    </edge>
    <edge id="to_south_c" from="c" to="south_c" priority="1">
        <lane id="to_south_c_0" index="0" speed="13.89" length="189.60" shape="728.40,189.60 728.40,0.00"/>
    </edge>
    <edge id="to_west" from="a" to="west" priority="2">
        <lane id="to_west_0" index="0" speed="13.89" length="242.80" shape="242.80,204.80 0.00,204.80"/>
        <lane id="to_west_1" index="1" speed="13.89" length="242.80" shape="242.80,201.60 0.00,201.60"/>
    </edge>

    <tlLogic id="a" type="static" programID="0" offset="0">
        <phase duration="27" state="rrrGGGgrrrGGGg"/>
        <phase duration="3"  state="rrryyyyrrryyyy"/>
        <phase duration="27" state="GGgrrrrGGgrrrr"/>
        <phase duration="3"  state="yyyrrrryyyrrrr"/>
    </tlLogic>
    <tlLogic id="b" type="static" programID="0" offset="0">
        <phase duration="27" state="rrrGGGgrrrGGGg"/>
        <phase duration="3"  state="rrryyyyrrryyyy"/>
        <phase duration="27" state="GGgrrrrGGgrrrr"/>
        <phase duration="3"  state="yyyrrrryyyrrrr"/>
    </tlLogic>
    <tlLogic id="c" type="static" programID="0" offset="0">
        <phase duration="27" state="rrrGGGgrrrGGGg"/>
        <phase duration="3"  state="rrryyyyrrryyyy"/>
        <phase duration="27" state="GGgrrrrGGgrrrr"/>
        <phase duration="3"  state="yyyrrrryyyrrrr"/>
    </tlLogic>

    <junction id="a" type="traffic_light" x="250.00" y="200.00" incLanes="from_north_a_0 b_a_0 b_a_1 from_south_a_0 from_west_0 from_west_1" intLanes=":a_0_0 :a_1_0 :a_14_0 :a_3_0 :a_4_0 :a_4_1 :a_15_0 :a_7_0 :a_8_0 :a_16_0 :a_10_0 :a_11_0 :a_11_1 :a_17_0" shape="246.80,210.40 253.20,210.40 253.64,208.18 254.20,207.40 254.98,206.84 255.98,206.51 257.20,206.40 257.20,193.60 254.98,193.16 254.20,192.60 253.64,191.82 253.31,190.82 253.20,189.60 246.80,189.60 246.36,191.82 245.80,192.60 245.02,193.16 244.02,193.49 242.80,193.60 242.80,206.40 245.02,206.84 245.80,207.40 246.36,208.18 246.69,209.18">
        <request index="0"  response="00000000110000" foes="00000000110000" cont="0"/>
        <request index="1"  response="11110001110000" foes="11111001110000" cont="0"/>
        <request index="2"  response="11100101110000" foes="11100101110000" cont="1"/>
        <request index="3"  response="00000000000000" foes="10000100000000" cont="0"/>
        <request index="4"  response="00001000000100" foes="10001100000111" cont="0"/>
        <request index="5"  response="00001000000100" foes="10001100000111" cont="0"/>
        <request index="6"  response="01111000000100" foes="01111100000110" cont="1"/>
        <request index="7"  response="01100000000000" foes="01100000000000" cont="0"/>
        <request index="8"  response="11100001111000" foes="11100001111100" cont="0"/>
        <request index="9"  response="11100001110010" foes="11100001110010" cont="1"/>
        <request index="10" response="00000000000000" foes="00000001000010" cont="0"/>
        <request index="11" response="00001000000100" foes="00001111000110" cont="0"/>
        <request index="12" response="00001000000100" foes="00001111000110" cont="0"/>
        <request index="13" response="00001000111100" foes="00001100111110" cont="1"/>
    </junction>
    <junction id="b" type="traffic_light" x="470.00" y="200.00" incLanes="from_north_b_0 c_b_0 c_b_1 from_south_b_0 a_b_0 a_b_1" intLanes=":b_0_0 :b_1_0 :b_14_0 :b_3_0 :b_4_0 :b_4_1 :b_15_0 :b_7_0 :b_8_0 :b_16_0 :b_10_0 :b_11_0 :b_11_1 :b_17_0" shape="466.80,210.40 473.20,210.40 473.64,208.18 474.20,207.40 474.98,206.84 475.98,206.51 477.20,206.40 477.20,193.60 474.98,193.16 474.20,192.60 473.64,191.82 473.31,190.82 473.20,189.60 466.80,189.60 466.36,191.82 465.80,192.60 465.02,193.16 464.02,193.49 462.80,193.60 462.80,206.40 465.02,206.84 465.80,207.40 466.36,208.18 466.69,209.18">
        <request index="0"  response="00000000110000" foes="00000000110000" cont="0"/>
        <request index="1"  response="11110001110000" foes="11111001110000" cont="0"/>
        <request index="2"  response="11100101110000" foes="11100101110000" cont="1"/>
        <request index="3"  response="00000000000000" foes="10000100000000" cont="0"/>
        <request index="4"  response="00001000000100" foes="10001100000111" cont="0"/>
        <request index="5"  response="00001000000100" foes="10001100000111" cont="0"/>
        <request index="6"  response="01111000000100" foes="01111100000110" cont="1"/>
        <request index="7"  response="01100000000000" foes="01100000000000" cont="0"/>
        <request index="8"  response="11100001111000" foes="11100001111100" cont="0"/>
        <request index="9"  response="11100001110010" foes="11100001110010" cont="1"/>
        <request index="10" response="00000000000000" foes="00000001000010" cont="0"/>
        <request index="11" response="00001000000100" foes="00001111000110" cont="0"/>
        <request index="12" response="00001000000100" foes="00001111000110" cont="0"/>
        <request index="13" response="00001000111100" foes="00001100111110" cont="1"/>
    </junction>
    <junction id="c" type="traffic_light" x="730.00" y="200.00" incLanes="from_north_c_0 from_east_0 from_east_1 from_south_c_0 b_c_0 b_c_1" intLanes=":c_0_0 :c_1_0 :c_14_0 :c_3_0 :c_4_0 :c_4_1 :c_15_0 :c_7_0 :c_8_0 :c_16_0 :c_10_0 :c_11_0 :c_11_1 :c_17_0" shape="726.80,210.40 733.20,210.40 733.64,208.18 734.20,207.40 734.98,206.84 735.98,206.51 737.20,206.40 737.20,193.60 734.98,193.16 734.20,192.60 733.64,191.82 733.31,190.82 733.20,189.60 726.80,189.60 726.36,191.82 725.80,192.60 725.02,193.16 724.02,193.49 722.80,193.60 722.80,206.40 725.02,206.84 725.80,207.40 726.36,208.18 726.69,209.18">
        <request index="0"  response="00000000110000" foes="00000000110000" cont="0"/>
        <request index="1"  response="11110001110000" foes="11111001110000" cont="0"/>
        <request index="2"  response="11100101110000" foes="11100101110000" cont="1"/>
        <request index="3"  response="00000000000000" foes="10000100000000" cont="0"/>
        <request index="4"  response="00001000000100" foes="10001100000111" cont="0"/>
        <request index="5"  response="00001000000100" foes="10001100000111" cont="0"/>
        <request index="6"  response="01111000000100" foes="01111100000110" cont="1"/>
        <request index="7"  response="01100000000000" foes="01100000000000" cont="0"/>
        <request index="8"  response="11100001111000" foes="11100001111100" cont="0"/>
        <request index="9"  response="11100001110010" foes="11100001110010" cont="1"/>
        <request index="10" response="00000000000000" foes="00000001000010" cont="0"/>
        <request index="11" response="00001000000100" foes="00001111000110" cont="0"/>
        <request index="12" response="00001000000100" foes="00001111000110" cont="0"/>
        <request index="13" response="00001000111100" foes="00001100111110" cont="1"/>
    </junction>
    <junction id="east" type="dead_end" x="980.00" y="200.00" incLanes="to_east_0 to_east_1" intLanes="" shape="980.00,200.00 980.00,193.60 980.00,200.00"/>
    <junction id="north_a" type="dead_end" x="250.00" y="400.00" incLanes="to_north_a_0" intLanes="" shape="250.00,400.00 253.20,400.00 250.00,400.00"/>
    <junction id="north_b" type="dead_end" x="470.00" y="400.00" incLanes="to_north_b_0" intLanes="" shape="470.00,400.00 473.20,400.00 470.00,400.00"/>
    <junction id="north_c" type="dead_end" x="730.00" y="400.00" incLanes="to_north_c_0" intLanes="" shape="730.00,400.00 733.20,400.00 730.00,400.00"/>
    <junction id="south_a" type="dead_end" x="250.00" y="0.00" incLanes="to_south_a_0" intLanes="" shape="250.00,0.00 246.80,0.00 250.00,0.00"/>
    <junction id="south_b" type="dead_end" x="470.00" y="0.00" incLanes="to_south_b_0" intLanes="" shape="470.00,0.00 466.80,0.00 470.00,0.00"/>
    <junction id="south_c" type="dead_end" x="730.00" y="0.00" incLanes="to_south_c_0" intLanes="" shape="730.00,0.00 726.80,0.00 730.00,0.00"/>
    <junction id="west" type="dead_end" x="0.00" y="200.00" incLanes="to_west_0 to_west_1" intLanes="" shape="0.00,200.00 0.00,206.40 0.00,200.00"/>

    <junction id=":a_14_0" type="internal" x="249.06" y="204.89" incLanes=":a_2_0 from_south_a_0" intLanes=":a_4_0 :a_4_1 :a_6_0 :a_7_0 :a_8_0 :a_11_0 :a_11_1 :a_13_0"/>
    <junction id=":a_15_0" type="internal" x="253.56" y="200.89" incLanes=":a_6_0 from_west_0 from_west_1" intLanes=":a_1_0 :a_2_0 :a_8_0 :a_9_0 :a_10_0 :a_11_0 :a_11_1"/>
    <junction id=":a_16_0" type="internal" x="250.94" y="195.11" incLanes=":a_9_0 from_north_a_0" intLanes=":a_0_0 :a_1_0 :a_4_0 :a_4_1 :a_6_0 :a_11_0 :a_11_1 :a_13_0"/>
    <junction id=":a_17_0" type="internal" x="246.44" y="199.11" incLanes=":a_13_0 b_a_0 b_a_1" intLanes=":a_1_0 :a_2_0 :a_3_0 :a_4_0 :a_4_1 :a_8_0 :a_9_0"/>
    <junction id=":b_14_0" type="internal" x="469.06" y="204.89" incLanes=":b_2_0 from_south_b_0" intLanes=":b_4_0 :b_4_1 :b_6_0 :b_7_0 :b_8_0 :b_11_0 :b_11_1 :b_13_0"/>
    <junction id=":b_15_0" type="internal" x="473.56" y="200.89" incLanes=":b_6_0 a_b_0 a_b_1" intLanes=":b_1_0 :b_2_0 :b_8_0 :b_9_0 :b_10_0 :b_11_0 :b_11_1"/>
    <junction id=":b_16_0" type="internal" x="470.94" y="195.11" incLanes=":b_9_0 from_north_b_0" intLanes=":b_0_0 :b_1_0 :b_4_0 :b_4_1 :b_6_0 :b_11_0 :b_11_1 :b_13_0"/>
    <junction id=":b_17_0" type="internal" x="466.44" y="199.11" incLanes=":b_13_0 c_b_0 c_b_1" intLanes=":b_1_0 :b_2_0 :b_3_0 :b_4_0 :b_4_1 :b_8_0 :b_9_0"/>
    <junction id=":c_14_0" type="internal" x="729.06" y="204.89" incLanes=":c_2_0 from_south_c_0" intLanes=":c_4_0 :c_4_1 :c_6_0 :c_7_0 :c_8_0 :c_11_0 :c_11_1 :c_13_0"/>
    <junction id=":c_15_0" type="internal" x="733.56" y="200.89" incLanes=":c_6_0 b_c_0 b_c_1" intLanes=":c_1_0 :c_2_0 :c_8_0 :c_9_0 :c_10_0 :c_11_0 :c_11_1"/>
    <junction id=":c_16_0" type="internal" x="730.94" y="195.11" incLanes=":c_9_0 from_north_c_0" intLanes=":c_0_0 :c_1_0 :c_4_0 :c_4_1 :c_6_0 :c_11_0 :c_11_1 :c_13_0"/>
    <junction id=":c_17_0" type="internal" x="726.44" y="199.11" incLanes=":c_13_0 from_east_0 from_east_1" intLanes=":c_1_0 :c_2_0 :c_3_0 :c_4_0 :c_4_1 :c_8_0 :c_9_0"/>

    <connection from="a_b" to="to_south_b" fromLane="0" toLane="0" via=":b_10_0" tl="b" linkIndex="10" dir="r" state="O"/>
    <connection from="a_b" to="b_c" fromLane="0" toLane="0" via=":b_11_0" tl="b" linkIndex="11" dir="s" state="O"/>
    <connection from="a_b" to="b_c" fromLane="1" toLane="1" via=":b_11_1" tl="b" linkIndex="12" dir="s" state="O"/>
    <connection from="a_b" to="to_north_b" fromLane="1" toLane="0" via=":b_13_0" tl="b" linkIndex="13" dir="l" state="o"/>
    <connection from="b_a" to="to_north_a" fromLane="0" toLane="0" via=":a_3_0" tl="a" linkIndex="3" dir="r" state="O"/>
    <connection from="b_a" to="to_west" fromLane="0" toLane="0" via=":a_4_0" tl="a" linkIndex="4" dir="s" state="O"/>
    <connection from="b_a" to="to_west" fromLane="1" toLane="1" via=":a_4_1" tl="a" linkIndex="5" dir="s" state="O"/>
    <connection from="b_a" to="to_south_a" fromLane="1" toLane="0" via=":a_6_0" tl="a" linkIndex="6" dir="l" state="o"/>
    <connection from="b_c" to="to_south_c" fromLane="0" toLane="0" via=":c_10_0" tl="c" linkIndex="10" dir="r" state="O"/>
    <connection from="b_c" to="to_east" fromLane="0" toLane="0" via=":c_11_0" tl="c" linkIndex="11" dir="s" state="O"/>
    <connection from="b_c" to="to_east" fromLane="1" toLane="1" via=":c_11_1" tl="c" linkIndex="12" dir="s" state="O"/>
    <connection from="b_c" to="to_north_c" fromLane="1" toLane="0" via=":c_13_0" tl="c" linkIndex="13" dir="l" state="o"/>
    <connection from="c_b" to="to_north_b" fromLane="0" toLane="0" via=":b_3_0" tl="b" linkIndex="3" dir="r" state="O"/>
    <connection from="c_b" to="b_a" fromLane="0" toLane="0" via=":b_4_0" tl="b" linkIndex="4" dir="s" state="O"/>
    <connection from="c_b" to="b_a" fromLane="1" toLane="1" via=":b_4_1" tl="b" linkIndex="5" dir="s" state="O"/>
    <connection from="c_b" to="to_south_b" fromLane="1" toLane="0" via=":b_6_0" tl="b" linkIndex="6" dir="l" state="o"/>
    <connection from="from_east" to="to_north_c" fromLane="0" toLane="0" via=":c_3_0" tl="c" linkIndex="3" dir="r" state="O"/>
    <connection from="from_east" to="c_b" fromLane="0" toLane="0" via=":c_4_0" tl="c" linkIndex="4" dir="s" state="O"/>
    <connection from="from_east" to="c_b" fromLane="1" toLane="1" via=":c_4_1" tl="c" linkIndex="5" dir="s" state="O"/>
    <connection from="from_east" to="to_south_c" fromLane="1" toLane="0" via=":c_6_0" tl="c" linkIndex="6" dir="l" state="o"/>
    <connection from="from_north_a" to="to_west" fromLane="0" toLane="0" via=":a_0_0" tl="a" linkIndex="0" dir="r" state="o"/>
    <connection from="from_north_a" to="to_south_a" fromLane="0" toLane="0" via=":a_1_0" tl="a" linkIndex="1" dir="s" state="o"/>
    <connection from="from_north_a" to="a_b" fromLane="0" toLane="1" via=":a_2_0" tl="a" linkIndex="2" dir="l" state="o"/>
    <connection from="from_north_b" to="b_a" fromLane="0" toLane="0" via=":b_0_0" tl="b" linkIndex="0" dir="r" state="o"/>
    <connection from="from_north_b" to="to_south_b" fromLane="0" toLane="0" via=":b_1_0" tl="b" linkIndex="1" dir="s" state="o"/>
    <connection from="from_north_b" to="b_c" fromLane="0" toLane="1" via=":b_2_0" tl="b" linkIndex="2" dir="l" state="o"/>
    <connection from="from_north_c" to="c_b" fromLane="0" toLane="0" via=":c_0_0" tl="c" linkIndex="0" dir="r" state="o"/>
    <connection from="from_north_c" to="to_south_c" fromLane="0" toLane="0" via=":c_1_0" tl="c" linkIndex="1" dir="s" state="o"/>
    <connection from="from_north_c" to="to_east" fromLane="0" toLane="1" via=":c_2_0" tl="c" linkIndex="2" dir="l" state="o"/>
    <connection from="from_south_a" to="a_b" fromLane="0" toLane="0" via=":a_7_0" tl="a" linkIndex="7" dir="r" state="o"/>
    <connection from="from_south_a" to="to_north_a" fromLane="0" toLane="0" via=":a_8_0" tl="a" linkIndex="8" dir="s" state="o"/>
    <connection from="from_south_a" to="to_west" fromLane="0" toLane="1" via=":a_9_0" tl="a" linkIndex="9" dir="l" state="o"/>
    <connection from="from_south_b" to="b_c" fromLane="0" toLane="0" via=":b_7_0" tl="b" linkIndex="7" dir="r" state="o"/>
    <connection from="from_south_b" to="to_north_b" fromLane="0" toLane="0" via=":b_8_0" tl="b" linkIndex="8" dir="s" state="o"/>
    <connection from="from_south_b" to="b_a" fromLane="0" toLane="1" via=":b_9_0" tl="b" linkIndex="9" dir="l" state="o"/>
    <connection from="from_south_c" to="to_east" fromLane="0" toLane="0" via=":c_7_0" tl="c" linkIndex="7" dir="r" state="o"/>
    <connection from="from_south_c" to="to_north_c" fromLane="0" toLane="0" via=":c_8_0" tl="c" linkIndex="8" dir="s" state="o"/>
    <connection from="from_south_c" to="c_b" fromLane="0" toLane="1" via=":c_9_0" tl="c" linkIndex="9" dir="l" state="o"/>
    <connection from="from_west" to="to_south_a" fromLane="0" toLane="0" via=":a_10_0" tl="a" linkIndex="10" dir="r" state="O"/>
    <connection from="from_west" to="a_b" fromLane="0" toLane="0" via=":a_11_0" tl="a" linkIndex="11" dir="s" state="O"/>
    <connection from="from_west" to="a_b" fromLane="1" toLane="1" via=":a_11_1" tl="a" linkIndex="12" dir="s" state="O"/>
    <connection from="from_west" to="to_north_a" fromLane="1" toLane="0" via=":a_13_0" tl="a" linkIndex="13" dir="l" state="o"/>

    <connection from=":a_0" to="to_west" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":a_1" to="to_south_a" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":a_2" to="a_b" fromLane="0" toLane="1" via=":a_14_0" dir="l" state="m"/>
    <connection from=":a_14" to="a_b" fromLane="0" toLane="1" dir="l" state="M"/>
    <connection from=":a_3" to="to_north_a" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":a_4" to="to_west" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":a_4" to="to_west" fromLane="1" toLane="1" dir="s" state="M"/>
    <connection from=":a_6" to="to_south_a" fromLane="0" toLane="0" via=":a_15_0" dir="l" state="m"/>
    <connection from=":a_15" to="to_south_a" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":a_7" to="a_b" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":a_8" to="to_north_a" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":a_9" to="to_west" fromLane="0" toLane="1" via=":a_16_0" dir="l" state="m"/>
    <connection from=":a_16" to="to_west" fromLane="0" toLane="1" dir="l" state="M"/>
    <connection from=":a_10" to="to_south_a" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":a_11" to="a_b" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":a_11" to="a_b" fromLane="1" toLane="1" dir="s" state="M"/>
    <connection from=":a_13" to="to_north_a" fromLane="0" toLane="0" via=":a_17_0" dir="l" state="m"/>
    <connection from=":a_17" to="to_north_a" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":b_0" to="b_a" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":b_1" to="to_south_b" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":b_2" to="b_c" fromLane="0" toLane="1" via=":b_14_0" dir="l" state="m"/>
    <connection from=":b_14" to="b_c" fromLane="0" toLane="1" dir="l" state="M"/>
    <connection from=":b_3" to="to_north_b" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":b_4" to="b_a" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":b_4" to="b_a" fromLane="1" toLane="1" dir="s" state="M"/>
    <connection from=":b_6" to="to_south_b" fromLane="0" toLane="0" via=":b_15_0" dir="l" state="m"/>
    <connection from=":b_15" to="to_south_b" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":b_7" to="b_c" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":b_8" to="to_north_b" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":b_9" to="b_a" fromLane="0" toLane="1" via=":b_16_0" dir="l" state="m"/>
    <connection from=":b_16" to="b_a" fromLane="0" toLane="1" dir="l" state="M"/>
    <connection from=":b_10" to="to_south_b" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":b_11" to="b_c" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":b_11" to="b_c" fromLane="1" toLane="1" dir="s" state="M"/>
    <connection from=":b_13" to="to_north_b" fromLane="0" toLane="0" via=":b_17_0" dir="l" state="m"/>
    <connection from=":b_17" to="to_north_b" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":c_0" to="c_b" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":c_1" to="to_south_c" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":c_2" to="to_east" fromLane="0" toLane="1" via=":c_14_0" dir="l" state="m"/>
    <connection from=":c_14" to="to_east" fromLane="0" toLane="1" dir="l" state="M"/>
    <connection from=":c_3" to="to_north_c" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":c_4" to="c_b" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":c_4" to="c_b" fromLane="1" toLane="1" dir="s" state="M"/>
    <connection from=":c_6" to="to_south_c" fromLane="0" toLane="0" via=":c_15_0" dir="l" state="m"/>
    <connection from=":c_15" to="to_south_c" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":c_7" to="to_east" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":c_8" to="to_north_c" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":c_9" to="c_b" fromLane="0" toLane="1" via=":c_16_0" dir="l" state="m"/>
    <connection from=":c_16" to="c_b" fromLane="0" toLane="1" dir="l" state="M"/>
    <connection from=":c_10" to="to_south_c" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":c_11" to="to_east" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":c_11" to="to_east" fromLane="1" toLane="1" dir="s" state="M"/>
    <connection from=":c_13" to="to_north_c" fromLane="0" toLane="0" via=":c_17_0" dir="l" state="m"/>
    <connection from=":c_17" to="to_north_c" fromLane="0" toLane="0" dir="l" state="M"/>

</net>

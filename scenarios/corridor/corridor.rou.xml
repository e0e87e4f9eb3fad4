<routes>
    <vType id="car" length="4.5" minGap="2" speedDev="0.1"/>
    <!-- Random arrivals, in vehicles a second; heavier towards the east. -->
    <flow id="west_east_1" type="car" from="from_west" to="to_east" begin="0" end="1800" probability="0.194" departLane="best" departSpeed="max"/>
    <flow id="east_west_1" type="car" from="from_east" to="to_west" begin="0" end="1800" probability="0.106" departLane="best" departSpeed="max"/>
    <flow id="north_a_south_a_1" type="car" from="from_north_a" to="to_south_a" begin="0" end="1800" probability="0.033" departLane="best" departSpeed="max"/>
    <flow id="south_a_north_a_1" type="car" from="from_south_a" to="to_north_a" begin="0" end="1800" probability="0.017" departLane="best" departSpeed="max"/>
    <flow id="south_a_east_1" type="car" from="from_south_a" to="to_east" begin="0" end="1800" probability="0.014" departLane="best" departSpeed="max"/>
    <flow id="north_a_west_1" type="car" from="from_north_a" to="to_west" begin="0" end="1800" probability="0.008" departLane="best" departSpeed="max"/>
    <flow id="west_south_a_1" type="car" from="from_west" to="to_south_a" begin="0" end="1800" probability="0.011" departLane="best" departSpeed="max"/>
    <flow id="east_north_a_1" type="car" from="from_east" to="to_north_a" begin="0" end="1800" probability="0.008" departLane="best" departSpeed="max"/>
    <flow id="north_b_south_b_1" type="car" from="from_north_b" to="to_south_b" begin="0" end="1800" probability="0.056" departLane="best" departSpeed="max"/>
    <flow id="south_b_north_b_1" type="car" from="from_south_b" to="to_north_b" begin="0" end="1800" probability="0.028" departLane="best" departSpeed="max"/>
    <flow id="south_b_east_1" type="car" from="from_south_b" to="to_east" begin="0" end="1800" probability="0.014" departLane="best" departSpeed="max"/>
    <flow id="north_b_west_1" type="car" from="from_north_b" to="to_west" begin="0" end="1800" probability="0.008" departLane="best" departSpeed="max"/>
    <flow id="west_south_b_1" type="car" from="from_west" to="to_south_b" begin="0" end="1800" probability="0.011" departLane="best" departSpeed="max"/>
    <flow id="east_north_b_1" type="car" from="from_east" to="to_north_b" begin="0" end="1800" probability="0.008" departLane="best" departSpeed="max"/>
    <flow id="north_c_south_c_1" type="car" from="from_north_c" to="to_south_c" begin="0" end="1800" probability="0.022" departLane="best" departSpeed="max"/>
    <flow id="south_c_north_c_1" type="car" from="from_south_c" to="to_north_c" begin="0" end="1800" probability="0.011" departLane="best" departSpeed="max"/>
    <flow id="south_c_east_1" type="car" from="from_south_c" to="to_east" begin="0" end="1800" probability="0.014" departLane="best" departSpeed="max"/>
    <flow id="north_c_west_1" type="car" from="from_north_c" to="to_west" begin="0" end="1800" probability="0.008" departLane="best" departSpeed="max"/>
    <flow id="west_south_c_1" type="car" from="from_west" to="to_south_c" begin="0" end="1800" probability="0.011" departLane="best" departSpeed="max"/>
    <flow id="east_north_c_1" type="car" from="from_east" to="to_north_c" begin="0" end="1800" probability="0.008" departLane="best" departSpeed="max"/>
    <!-- Random arrivals, in vehicles a second; heavier towards the west. -->
    <flow id="west_east_2" type="car" from="from_west" to="to_east" begin="1800" end="3600" probability="0.106" departLane="best" departSpeed="max"/>
    <flow id="east_west_2" type="car" from="from_east" to="to_west" begin="1800" end="3600" probability="0.194" departLane="best" departSpeed="max"/>
    <flow id="north_a_south_a_2" type="car" from="from_north_a" to="to_south_a" begin="1800" end="3600" probability="0.017" departLane="best" departSpeed="max"/>
    <flow id="south_a_north_a_2" type="car" from="from_south_a" to="to_north_a" begin="1800" end="3600" probability="0.033" departLane="best" departSpeed="max"/>
    <flow id="south_a_east_2" type="car" from="from_south_a" to="to_east" begin="1800" end="3600" probability="0.008" departLane="best" departSpeed="max"/>
    <flow id="north_a_west_2" type="car" from="from_north_a" to="to_west" begin="1800" end="3600" probability="0.014" departLane="best" departSpeed="max"/>
    <flow id="west_south_a_2" type="car" from="from_west" to="to_south_a" begin="1800" end="3600" probability="0.008" departLane="best" departSpeed="max"/>
    <flow id="east_north_a_2" type="car" from="from_east" to="to_north_a" begin="1800" end="3600" probability="0.011" departLane="best" departSpeed="max"/>
    <flow id="north_b_south_b_2" type="car" from="from_north_b" to="to_south_b" begin="1800" end="3600" probability="0.028" departLane="best" departSpeed="max"/>
    <flow id="south_b_north_b_2" type="car" from="from_south_b" to="to_north_b" begin="1800" end="3600" probability="0.056" departLane="best" departSpeed="max"/>
    <flow id="south_b_east_2" type="car" from="from_south_b" to="to_east" begin="1800" end="3600" probability="0.008" departLane="best" departSpeed="max"/>
    <flow id="north_b_west_2" type="car" from="from_north_b" to="to_west" begin="1800" end="3600" probability="0.014" departLane="best" departSpeed="max"/>
    <flow id="west_south_b_2" type="car" from="from_west" to="to_south_b" begin="1800" end="3600" probability="0.008" departLane="best" departSpeed="max"/>
    <flow id="east_north_b_2" type="car" from="from_east" to="to_north_b" begin="1800" end="3600" probability="0.011" departLane="best" departSpeed="max"/>
    <flow id="north_c_south_c_2" type="car" from="from_north_c" to="to_south_c" begin="1800" end="3600" probability="0.011" departLane="best" departSpeed="max"/>
    <flow id="south_c_north_c_2" type="car" from="from_south_c" to="to_north_c" begin="1800" end="3600" probability="0.022" departLane="best" departSpeed="max"/>
    <flow id="south_c_east_2" type="car" from="from_south_c" to="to_east" begin="1800" end="3600" probability="0.008" departLane="best" departSpeed="max"/>
    <flow id="north_c_west_2" type="car" from="from_north_c" to="to_west" begin="1800" end="3600" probability="0.014" departLane="best" departSpeed="max"/>
    <flow id="west_south_c_2" type="car" from="from_west" to="to_south_c" begin="1800" end="3600" probability="0.008" departLane="best" departSpeed="max"/>
    <flow id="east_north_c_2" type="car" from="from_east" to="to_north_c" begin="1800" end="3600" probability="0.011" departLane="best" departSpeed="max"/>
</routes>

<routes>
    <vType id="car" length="4.5" minGap="2" speedDev="0.1"/>
    <!-- Random arrivals, in vehicles a second; heavier towards the east. -->
    <flow id="west_east_1" type="car" from="from_west" to="to_east" begin="0" end="1800" probability="0.189" departLane="best" departSpeed="max"/>
    <flow id="west_south_1" type="car" from="from_west" to="to_south" begin="0" end="1800" probability="0.025" departLane="best" departSpeed="max"/>
    <flow id="west_north_1" type="car" from="from_west" to="to_north" begin="0" end="1800" probability="0.042" departLane="best" departSpeed="max"/>
    <flow id="east_west_1" type="car" from="from_east" to="to_west" begin="0" end="1800" probability="0.094" departLane="best" departSpeed="max"/>
    <flow id="east_north_1" type="car" from="from_east" to="to_north" begin="0" end="1800" probability="0.014" departLane="best" departSpeed="max"/>
    <flow id="east_south_1" type="car" from="from_east" to="to_south" begin="0" end="1800" probability="0.017" departLane="best" departSpeed="max"/>
    <flow id="north_south_1" type="car" from="from_north" to="to_south" begin="0" end="1800" probability="0.044" departLane="best" departSpeed="max"/>
    <flow id="north_west_1" type="car" from="from_north" to="to_west" begin="0" end="1800" probability="0.011" departLane="best" departSpeed="max"/>
    <flow id="north_east_1" type="car" from="from_north" to="to_east" begin="0" end="1800" probability="0.019" departLane="best" departSpeed="max"/>
    <flow id="south_north_1" type="car" from="from_south" to="to_north" begin="0" end="1800" probability="0.022" departLane="best" departSpeed="max"/>
    <flow id="south_east_1" type="car" from="from_south" to="to_east" begin="0" end="1800" probability="0.011" departLane="best" departSpeed="max"/>
    <flow id="south_west_1" type="car" from="from_south" to="to_west" begin="0" end="1800" probability="0.008" departLane="best" departSpeed="max"/>
    <!-- Random arrivals, in vehicles a second; heavier towards the west. -->
    <flow id="west_east_2" type="car" from="from_west" to="to_east" begin="1800" end="3600" probability="0.100" departLane="best" departSpeed="max"/>
    <flow id="west_south_2" type="car" from="from_west" to="to_south" begin="1800" end="3600" probability="0.014" departLane="best" departSpeed="max"/>
    <flow id="west_north_2" type="car" from="from_west" to="to_north" begin="1800" end="3600" probability="0.019" departLane="best" departSpeed="max"/>
    <flow id="east_west_2" type="car" from="from_east" to="to_west" begin="1800" end="3600" probability="0.183" departLane="best" departSpeed="max"/>
    <flow id="east_north_2" type="car" from="from_east" to="to_north" begin="1800" end="3600" probability="0.025" departLane="best" departSpeed="max"/>
    <flow id="east_south_2" type="car" from="from_east" to="to_south" begin="1800" end="3600" probability="0.039" departLane="best" departSpeed="max"/>
    <flow id="north_south_2" type="car" from="from_north" to="to_south" begin="1800" end="3600" probability="0.025" departLane="best" departSpeed="max"/>
    <flow id="north_west_2" type="car" from="from_north" to="to_west" begin="1800" end="3600" probability="0.014" departLane="best" departSpeed="max"/>
    <flow id="north_east_2" type="car" from="from_north" to="to_east" begin="1800" end="3600" probability="0.008" departLane="best" departSpeed="max"/>
    <flow id="south_north_2" type="car" from="from_south" to="to_north" begin="1800" end="3600" probability="0.042" departLane="best" departSpeed="max"/>
    <flow id="south_east_2" type="car" from="from_south" to="to_east" begin="1800" end="3600" probability="0.008" departLane="best" departSpeed="max"/>
    <flow id="south_west_2" type="car" from="from_south" to="to_west" begin="1800" end="3600" probability="0.019" departLane="best" departSpeed="max"/>
</routes>

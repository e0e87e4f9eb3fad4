<?xml version="1.0" encoding="UTF-8"?>

<net version="1.9" junctionCornerDetail="5" limitTurnSpeed="5.50" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:noNamespaceSchemaLocation="http://sumo.dlr.de/xsd/net_file.xsd">

    <location netOffset="75.00,75.00" convBoundary="0.00,0.00,950.00,950.00" origBoundary="-75.00,-75.00,875.00,875.00" projParameter="!"/>

    <edge id=":c0r0_0" function="internal">
        <lane id=":c0r0_0_0" index="0" speed="6.51" length="9.03" shape="73.40,85.40 73.05,82.95 72.00,81.20 70.25,80.15 67.80,79.80"/>
    </edge>
    <edge id=":c0r0_1" function="internal">
        <lane id=":c0r0_1_0" index="0" speed="11.00" length="20.80" shape="73.40,85.40 73.40,64.60"/>
    </edge>
    <edge id=":c0r0_2" function="internal">
        <lane id=":c0r0_2_0" index="0" speed="8.67" length="5.56" shape="73.40,85.40 73.95,80.15 74.06,79.89"/>
    </edge>
    <edge id=":c0r0_12" function="internal">
        <lane id=":c0r0_12_0" index="0" speed="8.67" length="11.29" shape="74.06,79.89 75.60,76.40 78.35,74.15 82.20,73.40"/>
    </edge>
    <edge id=":c0r0_3" function="internal">
        <lane id=":c0r0_3_0" index="0" speed="6.51" length="9.03" shape="82.20,79.80 79.75,80.15 78.00,81.20 76.95,82.95 76.60,85.40"/>
    </edge>
    <edge id=":c0r0_4" function="internal">
        <lane id=":c0r0_4_0" index="0" speed="20.00" length="14.40" shape="82.20,79.80 67.80,79.80"/>
    </edge>
    <edge id=":c0r0_5" function="internal">
        <lane id=":c0r0_5_0" index="0" speed="8.67" length="8.16" shape="82.20,76.60 78.35,75.85 75.60,73.60 75.32,72.97"/>
    </edge>
    <edge id=":c0r0_13" function="internal">
        <lane id=":c0r0_13_0" index="0" speed="8.67" length="8.69" shape="75.32,72.97 73.95,69.85 73.40,64.60"/>
    </edge>
    <edge id=":c0r0_6" function="internal">
        <lane id=":c0r0_6_0" index="0" speed="6.51" length="9.03" shape="76.60,64.60 76.95,67.05 78.00,68.80 79.75,69.85 82.20,70.20"/>
    </edge>
    <edge id=":c0r0_7" function="internal">
        <lane id=":c0r0_7_0" index="0" speed="11.00" length="20.80" shape="76.60,64.60 76.60,85.40"/>
    </edge>
    <edge id=":c0r0_8" function="internal">
        <lane id=":c0r0_8_0" index="0" speed="8.67" length="5.56" shape="76.60,64.60 76.05,69.85 75.94,70.11"/>
    </edge>
    <edge id=":c0r0_14" function="internal">
        <lane id=":c0r0_14_0" index="0" speed="8.67" length="11.29" shape="75.94,70.11 74.40,73.60 71.65,75.85 67.80,76.60"/>
    </edge>
    <edge id=":c0r0_9" function="internal">
        <lane id=":c0r0_9_0" index="0" speed="6.51" length="9.03" shape="67.80,70.20 70.25,69.85 72.00,68.80 73.05,67.05 73.40,64.60"/>
    </edge>
    <edge id=":c0r0_10" function="internal">
        <lane id=":c0r0_10_0" index="0" speed="20.00" length="14.40" shape="67.80,70.20 82.20,70.20"/>
    </edge>
    <edge id=":c0r0_11" function="internal">
        <lane id=":c0r0_11_0" index="0" speed="8.67" length="8.16" shape="67.80,73.40 71.65,74.15 74.40,76.40 74.68,77.03"/>
    </edge>
    <edge id=":c0r0_15" function="internal">
        <lane id=":c0r0_15_0" index="0" speed="8.67" length="8.69" shape="74.68,77.03 76.05,80.15 76.60,85.40"/>
    </edge>
    <edge id=":c0r1_0" function="internal">
        <lane id=":c0r1_0_0" index="0" speed="6.51" length="9.03" shape="73.40,285.40 73.05,282.95 72.00,281.20 70.25,280.15 67.80,279.80"/>
    </edge>
    <edge id=":c0r1_1" function="internal">
        <lane id=":c0r1_1_0" index="0" speed="11.00" length="20.80" shape="73.40,285.40 73.40,264.60"/>
    </edge>
    <edge id=":c0r1_2" function="internal">
        <lane id=":c0r1_2_0" index="0" speed="8.67" length="5.56" shape="73.40,285.40 73.95,280.15 74.06,279.89"/>
    </edge>
    <edge id=":c0r1_12" function="internal">
        <lane id=":c0r1_12_0" index="0" speed="8.67" length="11.29" shape="74.06,279.89 75.60,276.40 78.35,274.15 82.20,273.40"/>
    </edge>
    <edge id=":c0r1_3" function="internal">
        <lane id=":c0r1_3_0" index="0" speed="6.51" length="9.03" shape="82.20,279.80 79.75,280.15 78.00,281.20 76.95,282.95 76.60,285.40"/>
    </edge>
    <edge id=":c0r1_4" function="internal">
        <lane id=":c0r1_4_0" index="0" speed="20.00" length="14.40" shape="82.20,279.80 67.80,279.80"/>
    </edge>
    <edge id=":c0r1_5" function="internal">
        <lane id=":c0r1_5_0" index="0" speed="8.67" length="8.16" shape="82.20,276.60 78.35,275.85 75.60,273.60 75.32,272.97"/>
    </edge>
    <edge id=":c0r1_13" function="internal">
        <lane id=":c0r1_13_0" index="0" speed="8.67" length="8.69" shape="75.32,272.97 73.95,269.85 73.40,264.60"/>
    </edge>
    <edge id=":c0r1_6" function="internal">
        <lane id=":c0r1_6_0" index="0" speed="6.51" length="9.03" shape="76.60,264.60 76.95,267.05 78.00,268.80 79.75,269.85 82.20,270.20"/>
    </edge>
    <edge id=":c0r1_7" function="internal">
        <lane id=":c0r1_7_0" index="0" speed="11.00" length="20.80" shape="76.60,264.60 76.60,285.40"/>
    </edge>
    <edge id=":c0r1_8" function="internal">
        <lane id=":c0r1_8_0" index="0" speed="8.67" length="5.56" shape="76.60,264.60 76.05,269.85 75.94,270.11"/>
    </edge>
    <edge id=":c0r1_14" function="internal">
        <lane id=":c0r1_14_0" index="0" speed="8.67" length="11.29" shape="75.94,270.11 74.40,273.60 71.65,275.85 67.80,276.60"/>
    </edge>
    <edge id=":c0r1_9" function="internal">
        <lane id=":c0r1_9_0" index="0" speed="6.51" length="9.03" shape="67.80,270.20 70.25,269.85 72.00,268.80 73.05,267.05 73.40,264.60"/>
    </edge>
    <edge id=":c0r1_10" function="internal">
        <lane id=":c0r1_10_0" index="0" speed="20.00" length="14.40" shape="67.80,270.20 82.20,270.20"/>
    </edge>
    <edge id=":c0r1_11" function="internal">
        <lane id=":c0r1_11_0" index="0" speed="8.67" length="8.16" shape="67.80,273.40 71.65,274.15 74.40,276.40 74.68,277.03"/>
    </edge>
    <edge id=":c0r1_15" function="internal">
        <lane id=":c0r1_15_0" index="0" speed="8.67" length="8.69" shape="74.68,277.03 76.05,280.15 76.60,285.40"/>
    </edge>
    <edge id=":c0r2_0" function="internal">
        <lane id=":c0r2_0_0" index="0" speed="6.51" length="9.03" shape="73.40,485.40 73.05,482.95 72.00,481.20 70.25,480.15 67.80,479.80"/>
    </edge>
    <edge id=":c0r2_1" function="internal">
        <lane id=":c0r2_1_0" index="0" speed="11.00" length="20.80" shape="73.40,485.40 73.40,464.60"/>
    </edge>
    <edge id=":c0r2_2" function="internal">
        <lane id=":c0r2_2_0" index="0" speed="8.67" length="5.56" shape="73.40,485.40 73.95,480.15 74.06,479.89"/>
    </edge>
    <edge id=":c0r2_12" function="internal">
        <lane id=":c0r2_12_0" index="0" speed="8.67" length="11.29" shape="74.06,479.89 75.60,476.40 78.35,474.15 82.20,473.40"/>
    </edge>
    <edge id=":c0r2_3" function="internal">
        <lane id=":c0r2_3_0" index="0" speed="6.51" length="9.03" shape="82.20,479.80 79.75,480.15 78.00,481.20 76.95,482.95 76.60,485.40"/>
    </edge>
    <edge id=":c0r2_4" function="internal">
        <lane id=":c0r2_4_0" index="0" speed="20.00" length="14.40" shape="82.20,479.80 67.80,479.80"/>
    </edge>
    <edge id=":c0r2_5" function="internal">
        <lane id=":c0r2_5_0" index="0" speed="8.67" length="8.16" shape="82.20,476.60 78.35,475.85 75.60,473.60 75.32,472.97"/>
    </edge>
    <edge id=":c0r2_13" function="internal">
        <lane id=":c0r2_13_0" index="0" speed="8.67" length="8.69" shape="75.32,472.97 73.95,469.85 73.40,464.60"/>
    </edge>
    <edge id=":c0r2_6" function="internal">
        <lane id=":c0r2_6_0" index="0" speed="6.51" length="9.03" shape="76.60,464.60 76.95,467.05 78.00,468.80 79.75,469.85 82.20,470.20"/>
    </edge>
    <edge id=":c0r2_7" function="internal">
        <lane id=":c0r2_7_0" index="0" speed="11.00" length="20.80" shape="76.60,464.60 76.60,485.40"/>
    </edge>
    <edge id=":c0r2_8" function="internal">
        <lane id=":c0r2_8_0" index="0" speed="8.67" length="5.56" shape="76.60,464.60 76.05,469.85 75.94,470.11"/>
    </edge>
    <edge id=":c0r2_14" function="internal">
        <lane id=":c0r2_14_0" index="0" speed="8.67" length="11.29" shape="75.94,470.11 74.40,473.60 71.65,475.85 67.80,476.60"/>
    </edge>
    <edge id=":c0r2_9" function="internal">
        <lane id=":c0r2_9_0" index="0" speed="6.51" length="9.03" shape="67.80,470.20 70.25,469.85 72.00,468.80 73.05,467.05 73.40,464.60"/>
    </edge>
    <edge id=":c0r2_10" function="internal">
        <lane id=":c0r2_10_0" index="0" speed="20.00" length="14.40" shape="67.80,470.20 82.20,470.20"/>
    </edge>
    <edge id=":c0r2_11" function="internal">
        <lane id=":c0r2_11_0" index="0" speed="8.67" length="8.16" shape="67.80,473.40 71.65,474.15 74.40,476.40 74.68,477.03"/>
    </edge>
    <edge id=":c0r2_15" function="internal">
        <lane id=":c0r2_15_0" index="0" speed="8.67" length="8.69" shape="74.68,477.03 76.05,480.15 76.60,485.40"/>
    </edge>
    <edge id=":c0r3_0" function="internal">
        <lane id=":c0r3_0_0" index="0" speed="6.51" length="9.03" shape="73.40,685.40 73.05,682.95 72.00,681.20 70.25,680.15 67.80,679.80"/>
    </edge>
    <edge id=":c0r3_1" function="internal">
        <lane id=":c0r3_1_0" index="0" speed="11.00" length="20.80" shape="73.40,685.40 73.40,664.60"/>
    </edge>
    <edge id=":c0r3_2" function="internal">
        <lane id=":c0r3_2_0" index="0" speed="8.67" length="5.56" shape="73.40,685.40 73.95,680.15 74.06,679.89"/>
    </edge>
    <edge id=":c0r3_12" function="internal">
        <lane id=":c0r3_12_0" index="0" speed="8.67" length="11.29" shape="74.06,679.89 75.60,676.40 78.35,674.15 82.20,673.40"/>
    </edge>
    <edge id=":c0r3_3" function="internal">
        <lane id=":c0r3_3_0" index="0" speed="6.51" length="9.03" shape="82.20,679.80 79.75,680.15 78.00,681.20 76.95,682.95 76.60,685.40"/>
    </edge>
    <edge id=":c0r3_4" function="internal">
        <lane id=":c0r3_4_0" index="0" speed="20.00" length="14.40" shape="82.20,679.80 67.80,679.80"/>
    </edge>
    <edge id=":c0r3_5" function="internal">
        <lane id=":c0r3_5_0" index="0" speed="8.67" length="8.16" shape="82.20,676.60 78.35,675.85 75.60,673.60 75.32,672.97"/>
    </edge>
    <edge id=":c0r3_13" function="internal">
        <lane id=":c0r3_13_0" index="0" speed="8.67" length="8.69" shape="75.32,672.97 73.95,669.85 73.40,664.60"/>
    </edge>
    <edge id=":c0r3_6" function="internal">
        <lane id=":c0r3_6_0" index="0" speed="6.51" length="9.03" shape="76.60,664.60 76.95,667.05 78.00,668.80 79.75,669.85 82.20,670.20"/>
    </edge>
    <edge id=":c0r3_7" function="internal">
        <lane id=":c0r3_7_0" index="0" speed="11.00" length="20.80" shape="76.60,664.60 76.60,685.40"/>
    </edge>
    <edge id=":c0r3_8" function="internal">
        <lane id=":c0r3_8_0" index="0" speed="8.67" length="5.56" shape="76.60,664.60 76.05,669.85 75.94,670.11"/>
    </edge>
    <edge id=":c0r3_14" function="internal">
        <lane id=":c0r3_14_0" index="0" speed="8.67" length="11.29" shape="75.94,670.11 74.40,673.60 71.65,675.85 67.80,676.60"/>
    </edge>
    <edge id=":c0r3_9" function="internal">
        <lane id=":c0r3_9_0" index="0" speed="6.51" length="9.03" shape="67.80,670.20 70.25,669.85 72.00,668.80 73.05,667.05 73.40,664.60"/>
    </edge>
    <edge id=":c0r3_10" function="internal">
        <lane id=":c0r3_10_0" index="0" speed="20.00" length="14.40" shape="67.80,670.20 82.20,670.20"/>
    </edge>
    <edge id=":c0r3_11" function="internal">
        <lane id=":c0r3_11_0" index="0" speed="8.67" length="8.16" shape="67.80,673.40 71.65,674.15 74.40,676.40 74.68,677.03"/>
    </edge>
    <edge id=":c0r3_15" function="internal">
        <lane id=":c0r3_15_0" index="0" speed="8.67" length="8.69" shape="74.68,677.03 76.05,680.15 76.60,685.40"/>
    </edge>
    <edge id=":c0r4_0" function="internal">
        <lane id=":c0r4_0_0" index="0" speed="6.51" length="9.03" shape="73.40,885.40 73.05,882.95 72.00,881.20 70.25,880.15 67.80,879.80"/>
    </edge>
    <edge id=":c0r4_1" function="internal">
        <lane id=":c0r4_1_0" index="0" speed="11.00" length="20.80" shape="73.40,885.40 73.40,864.60"/>
    </edge>
    <edge id=":c0r4_2" function="internal">
        <lane id=":c0r4_2_0" index="0" speed="8.67" length="5.56" shape="73.40,885.40 73.95,880.15 74.06,879.89"/>
    </edge>
    <edge id=":c0r4_12" function="internal">
        <lane id=":c0r4_12_0" index="0" speed="8.67" length="11.29" shape="74.06,879.89 75.60,876.40 78.35,874.15 82.20,873.40"/>
    </edge>
    <edge id=":c0r4_3" function="internal">
        <lane id=":c0r4_3_0" index="0" speed="6.51" length="9.03" shape="82.20,879.80 79.75,880.15 78.00,881.20 76.95,882.95 76.60,885.40"/>
    </edge>
    <edge id=":c0r4_4" function="internal">
        <lane id=":c0r4_4_0" index="0" speed="20.00" length="14.40" shape="82.20,879.80 67.80,879.80"/>
    </edge>
    <edge id=":c0r4_5" function="internal">
        <lane id=":c0r4_5_0" index="0" speed="8.67" length="8.16" shape="82.20,876.60 78.35,875.85 75.60,873.60 75.32,872.97"/>
    </edge>
    <edge id=":c0r4_13" function="internal">
        <lane id=":c0r4_13_0" index="0" speed="8.67" length="8.69" shape="75.32,872.97 73.95,869.85 73.40,864.60"/>
    </edge>
    <edge id=":c0r4_6" function="internal">
        <lane id=":c0r4_6_0" index="0" speed="6.51" length="9.03" shape="76.60,864.60 76.95,867.05 78.00,868.80 79.75,869.85 82.20,870.20"/>
    </edge>
    <edge id=":c0r4_7" function="internal">
        <lane id=":c0r4_7_0" index="0" speed="11.00" length="20.80" shape="76.60,864.60 76.60,885.40"/>
    </edge>
    <edge id=":c0r4_8" function="internal">
        <lane id=":c0r4_8_0" index="0" speed="8.67" length="5.56" shape="76.60,864.60 76.05,869.85 75.94,870.11"/>
    </edge>
    <edge id=":c0r4_14" function="internal">
        <lane id=":c0r4_14_0" index="0" speed="8.67" length="11.29" shape="75.94,870.11 74.40,873.60 71.65,875.85 67.80,876.60"/>
    </edge>
    <edge id=":c0r4_9" function="internal">
        <lane id=":c0r4_9_0" index="0" speed="6.51" length="9.03" shape="67.80,870.20 70.25,869.85 72.00,868.80 73.05,867.05 73.40,864.60"/>
    </edge>
    <edge id=":c0r4_10" function="internal">
        <lane id=":c0r4_10_0" index="0" speed="20.00" length="14.40" shape="67.80,870.20 82.20,870.20"/>
    </edge>
    <edge id=":c0r4_11" function="internal">
        <lane id=":c0r4_11_0" index="0" speed="8.67" length="8.16" shape="67.80,873.40 71.65,874.15 74.40,876.40 74.68,877.03"/>
    </edge>
    <edge id=":c0r4_15" function="internal">
        <lane id=":c0r4_15_0" index="0" speed="8.67" length="8.69" shape="74.68,877.03 76.05,880.15 76.60,885.40"/>
    </edge>
    <edge id=":c1r0_0" function="internal">
        <lane id=":c1r0_0_0" index="0" speed="6.51" length="9.03" shape="273.40,85.40 273.05,82.95 272.00,81.20 270.25,80.15 267.80,79.80"/>
    </edge>
    <edge id=":c1r0_1" function="internal">
        <lane id=":c1r0_1_0" index="0" speed="11.00" length="20.80" shape="273.40,85.40 273.40,64.60"/>
    </edge>
    <edge id=":c1r0_2" function="internal">
        <lane id=":c1r0_2_0" index="0" speed="8.67" length="5.56" shape="273.40,85.40 273.95,80.15 274.06,79.89"/>
    </edge>
    <edge id=":c1r0_12" function="internal">
        <lane id=":c1r0_12_0" index="0" speed="8.67" length="11.29" shape="274.06,79.89 275.60,76.40 278.35,74.15 282.20,73.40"/>
    </edge>
    <edge id=":c1r0_3" function="internal">
        <lane id=":c1r0_3_0" index="0" speed="6.51" length="9.03" shape="282.20,79.80 279.75,80.15 278.00,81.20 276.95,82.95 276.60,85.40"/>
    </edge>
    <edge id=":c1r0_4" function="internal">
        <lane id=":c1r0_4_0" index="0" speed="20.00" length="14.40" shape="282.20,79.80 267.80,79.80"/>
    </edge>
    <edge id=":c1r0_5" function="internal">
        <lane id=":c1r0_5_0" index="0" speed="8.67" length="8.16" shape="282.20,76.60 278.35,75.85 275.60,73.60 275.32,72.97"/>
    </edge>
    <edge id=":c1r0_13" function="internal">
        <lane id=":c1r0_13_0" index="0" speed="8.67" length="8.69" shape="275.32,72.97 273.95,69.85 273.40,64.60"/>
    </edge>
    <edge id=":c1r0_6" function="internal">
        <lane id=":c1r0_6_0" index="0" speed="6.51" length="9.03" shape="276.60,64.60 276.95,67.05 278.00,68.80 279.75,69.85 282.20,70.20"/>
    </edge>
    <edge id=":c1r0_7" function="internal">
        <lane id=":c1r0_7_0" index="0" speed="11.00" length="20.80" shape="276.60,64.60 276.60,85.40"/>
    </edge>
    <edge id=":c1r0_8" function="internal">
        <lane id=":c1r0_8_0" index="0" speed="8.67" length="5.56" shape="276.60,64.60 276.05,69.85 275.94,70.11"/>
    </edge>
    <edge id=":c1r0_14" function="internal">
        <lane id=":c1r0_14_0" index="0" speed="8.67" length="11.29" shape="275.94,70.11 274.40,73.60 271.65,75.85 267.80,76.60"/>
    </edge>
    <edge id=":c1r0_9" function="internal">
        <lane id=":c1r0_9_0" index="0" speed="6.51" length="9.03" shape="267.80,70.20 270.25,69.85 272.00,68.80 273.05,67.05 273.40,64.60"/>
    </edge>
    <edge id=":c1r0_10" function="internal">
        <lane id=":c1r0_10_0" index="0" speed="20.00" length="14.40" shape="267.80,70.20 282.20,70.20"/>
    </edge>
    <edge id=":c1r0_11" function="internal">
        <lane id=":c1r0_11_0" index="0" speed="8.67" length="8.16" shape="267.80,73.40 271.65,74.15 274.40,76.40 274.68,77.03"/>
    </edge>
    <edge id=":c1r0_15" function="internal">
        <lane id=":c1r0_15_0" index="0" speed="8.67" length="8.69" shape="274.68,77.03 276.05,80.15 276.60,85.40"/>
    </edge>
    <edge id=":c1r1_0" function="internal">
        <lane id=":c1r1_0_0" index="0" speed="6.51" length="9.03" shape="273.40,285.40 273.05,282.95 272.00,281.20 270.25,280.15 267.80,279.80"/>
    </edge>
    <edge id=":c1r1_1" function="internal">
        <lane id=":c1r1_1_0" index="0" speed="11.00" length="20.80" shape="273.40,285.40 273.40,264.60"/>
    </edge>
    <edge id=":c1r1_2" function="internal">
        <lane id=":c1r1_2_0" index="0" speed="8.67" length="5.56" shape="273.40,285.40 273.95,280.15 274.06,279.89"/>
    </edge>
    <edge id=":c1r1_12" function="internal">
        <lane id=":c1r1_12_0" index="0" speed="8.67" length="11.29" shape="274.06,279.89 275.60,276.40 278.35,274.15 282.20,273.40"/>
    </edge>
    <edge id=":c1r1_3" function="internal">
        <lane id=":c1r1_3_0" index="0" speed="6.51" length="9.03" shape="282.20,279.80 279.75,280.15 278.00,281.20 276.95,282.95 276.60,285.40"/>
    </edge>
    <edge id=":c1r1_4" function="internal">
        <lane id=":c1r1_4_0" index="0" speed="20.00" length="14.40" shape="282.20,279.80 267.80,279.80"/>
    </edge>
    <edge id=":c1r1_5" function="internal">
        <lane id=":c1r1_5_0" index="0" speed="8.67" length="8.16" shape="282.20,276.60 278.35,275.85 275.60,273.60 275.32,272.97"/>
    </edge>
    <edge id=":c1r1_13" function="internal">
        <lane id=":c1r1_13_0" index="0" speed="8.67" length="8.69" shape="275.32,272.97 273.95,269.85 273.40,264.60"/>
    </edge>
    <edge id=":c1r1_6" function="internal">
        <lane id=":c1r1_6_0" index="0" speed="6.51" length="9.03" shape="276.60,264.60 276.95,267.05 278.00,268.80 279.75,269.85 282.20,270.20"/>
    </edge>
    <edge id=":c1r1_7" function="internal">
        <lane id=":c1r1_7_0" index="0" speed="11.00" length="20.80" shape="276.60,264.60 276.60,285.40"/>
    </edge>
    <edge id=":c1r1_8" function="internal">
        <lane id=":c1r1_8_0" index="0" speed="8.67" length="5.56" shape="276.60,264.60 276.05,269.85 275.94,270.11"/>
    </edge>
    <edge id=":c1r1_14" function="internal">
        <lane id=":c1r1_14_0" index="0" speed="8.67" length="11.29" shape="275.94,270.11 274.40,273.60 271.65,275.85 267.80,276.60"/>
    </edge>
    <edge id=":c1r1_9" function="internal">
        <lane id=":c1r1_9_0" index="0" speed="6.51" length="9.03" shape="267.80,270.20 270.25,269.85 272.00,268.80 273.05,267.05 273.40,264.60"/>
    </edge>
    <edge id=":c1r1_10" function="internal">
        <lane id=":c1r1_10_0" index="0" speed="20.00" length="14.40" shape="267.80,270.20 282.20,270.20"/>
    </edge>
    <edge id=":c1r1_11" function="internal">
        <lane id=":c1r1_11_0" index="0" speed="8.67" length="8.16" shape="267.80,273.40 271.65,274.15 274.40,276.40 274.68,277.03"/>
    </edge>
    <edge id=":c1r1_15" function="internal">
        <lane id=":c1r1_15_0" index="0" speed="8.67" length="8.69" shape="274.68,277.03 276.05,280.15 276.60,285.40"/>
    </edge>
    <edge id=":c1r2_0" function="internal">
        <lane id=":c1r2_0_0" index="0" speed="6.51" length="9.03" shape="273.40,485.40 273.05,482.95 272.00,481.20 270.25,480.15 267.80,479.80"/>
    </edge>
    <edge id=":c1r2_1" function="internal">
        <lane id=":c1r2_1_0" index="0" speed="11.00" length="20.80" shape="273.40,485.40 273.40,464.60"/>
    </edge>
    <edge id=":c1r2_2" function="internal">
        <lane id=":c1r2_2_0" index="0" speed="8.67" length="5.56" shape="273.40,485.40 273.95,480.15 274.06,479.89"/>
    </edge>
    <edge id=":c1r2_12" function="internal">
        <lane id=":c1r2_12_0" index="0" speed="8.67" length="11.29" shape="274.06,479.89 275.60,476.40 278.35,474.15 282.20,473.40"/>
    </edge>
    <edge id=":c1r2_3" function="internal">
        <lane id=":c1r2_3_0" index="0" speed="6.51" length="9.03" shape="282.20,479.80 279.75,480.15 278.00,481.20 276.95,482.95 276.60,485.40"/>
    </edge>
    <edge id=":c1r2_4" function="internal">
        <lane id=":c1r2_4_0" index="0" speed="20.00" length="14.40" shape="282.20,479.80 267.80,479.80"/>
    </edge>
    <edge id=":c1r2_5" function="internal">
        <lane id=":c1r2_5_0" index="0" speed="8.67" length="8.16" shape="282.20,476.60 278.35,475.85 275.60,473.60 275.32,472.97"/>
    </edge>
    <edge id=":c1r2_13" function="internal">
        <lane id=":c1r2_13_0" index="0" speed="8.67" length="8.69" shape="275.32,472.97 273.95,469.85 273.40,464.60"/>
    </edge>
    <edge id=":c1r2_6" function="internal">
        <lane id=":c1r2_6_0" index="0" speed="6.51" length="9.03" shape="276.60,464.60 276.95,467.05 278.00,468.80 279.75,469.85 282.20,470.20"/>
    </edge>
    <edge id=":c1r2_7" function="internal">
        <lane id=":c1r2_7_0" index="0" speed="11.00" length="20.80" shape="276.60,464.60 276.60,485.40"/>
    </edge>
    <edge id=":c1r2_8" function="internal">
        <lane id=":c1r2_8_0" index="0" speed="8.67" length="5.56" shape="276.60,464.60 276.05,469.85 275.94,470.11"/>
    </edge>
    <edge id=":c1r2_14" function="internal">
        <lane id=":c1r2_14_0" index="0" speed="8.67" length="11.29" shape="275.94,470.11 274.40,473.60 271.65,475.85 267.80,476.60"/>
    </edge>
    <edge id=":c1r2_9" function="internal">
        <lane id=":c1r2_9_0" index="0" speed="6.51" length="9.03" shape="267.80,470.20 270.25,469.85 272.00,468.80 273.05,467.05 273.40,464.60"/>
    </edge>
    <edge id=":c1r2_10" function="internal">
        <lane id=":c1r2_10_0" index="0" speed="20.00" length="14.40" shape="267.80,470.20 282.20,470.20"/>
    </edge>
    <edge id=":c1r2_11" function="internal">
        <lane id=":c1r2_11_0" index="0" speed="8.67" length="8.16" shape="267.80,473.40 271.65,474.15 274.40,476.40 274.68,477.03"/>
    </edge>
    <edge id=":c1r2_15" function="internal">
        <lane id=":c1r2_15_0" index="0" speed="8.67" length="8.69" shape="274.68,477.03 276.05,480.15 276.60,485.40"/>
    </edge>
    <edge id=":c1r3_0" function="internal">
        <lane id=":c1r3_0_0" index="0" speed="6.51" length="9.03" shape="273.40,685.40 273.05,682.95 272.00,681.20 270.25,680.15 267.80,679.80"/>
    </edge>
    <edge id=":c1r3_1" function="internal">
        <lane id=":c1r3_1_0" index="0" speed="11.00" length="20.80" shape="273.40,685.40 273.40,664.60"/>
    </edge>
    <edge id=":c1r3_2" function="internal">
        <lane id=":c1r3_2_0" index="0" speed="8.67" length="5.56" shape="273.40,685.40 273.95,680.15 274.06,679.89"/>
    </edge>
    <edge id=":c1r3_12" function="internal">
        <lane id=":c1r3_12_0" index="0" speed="8.67" length="11.29" shape="274.06,679.89 275.60,676.40 278.35,674.15 282.20,673.40"/>
    </edge>
    <edge id=":c1r3_3" function="internal">
        <lane id=":c1r3_3_0" index="0" speed="6.51" length="9.03" shape="282.20,679.80 279.75,680.15 278.00,681.20 276.95,682.95 276.60,685.40"/>
    </edge>
    <edge id=":c1r3_4" function="internal">
        <lane id=":c1r3_4_0" index="0" speed="20.00" length="14.40" shape="282.20,679.80 267.80,679.80"/>
    </edge>
    <edge id=":c1r3_5" function="internal">
        <lane id=":c1r3_5_0" index="0" speed="8.67" length="8.16" shape="282.20,676.60 278.35,675.85 275.60,673.60 275.32,672.97"/>
    </edge>
    <edge id=":c1r3_13" function="internal">
        <lane id=":c1r3_13_0" index="0" speed="8.67" length="8.69" shape="275.32,672.97 273.95,669.85 273.40,664.60"/>
    </edge>
    <edge id=":c1r3_6" function="internal">
        <lane id=":c1r3_6_0" index="0" speed="6.51" length="9.03" shape="276.60,664.60 276.95,667.05 278.00,668.80 279.75,669.85 282.20,670.20"/>
    </edge>
    <edge id=":c1r3_7" function="internal">
        <lane id=":c1r3_7_0" index="0" speed="11.00" length="20.80" shape="276.60,664.60 276.60,685.40"/>
    </edge>
    <edge id=":c1r3_8" function="internal">
        <lane id=":c1r3_8_0" index="0" speed="8.67" length="5.56" shape="276.60,664.60 276.05,669.85 275.94,670.11"/>
    </edge>
    <edge id=":c1r3_14" function="internal">
        <lane id=":c1r3_14_0" index="0" speed="8.67" length="11.29" shape="275.94,670.11 274.40,673.60 271.65,675.85 267.80,676.60"/>
    </edge>
    <edge id=":c1r3_9" function="internal">
        <lane id=":c1r3_9_0" index="0" speed="6.51" length="9.03" shape="267.80,670.20 270.25,669.85 272.00,668.80 273.05,667.05 273.40,664.60"/>
    </edge>
    <edge id=":c1r3_10" function="internal">
        <lane id=":c1r3_10_0" index="0" speed="20.00" length="14.40" shape="267.80,670.20 282.20,670.20"/>
    </edge>
    <edge id=":c1r3_11" function="internal">
        <lane id=":c1r3_11_0" index="0" speed="8.67" length="8.16" shape="267.80,673.40 271.65,674.15 274.40,676.40 274.68,677.03"/>
    </edge>
    <edge id=":c1r3_15" function="internal">
        <lane id=":c1r3_15_0" index="0" speed="8.67" length="8.69" shape="274.68,677.03 276.05,680.15 276.60,685.40"/>
    </edge>
    <edge id=":c1r4_0" function="internal">
        <lane id=":c1r4_0_0" index="0" speed="6.51" length="9.03" shape="273.40,885.40 273.05,882.95 272.00,881.20 270.25,880.15 267.80,879.80"/>
    </edge>
    <edge id=":c1r4_1" function="internal">
        <lane id=":c1r4_1_0" index="0" speed="11.00" length="20.80" shape="273.40,885.40 273.40,864.60"/>
    </edge>
    <edge id=":c1r4_2" function="internal">
        <lane id=":c1r4_2_0" index="0" speed="8.67" length="5.56" shape="273.40,885.40 273.95,880.15 274.06,879.89"/>
    </edge>
    <edge id=":c1r4_12" function="internal">
        <lane id=":c1r4_12_0" index="0" speed="8.67" length="11.29" shape="274.06,879.89 275.60,876.40 278.35,874.15 282.20,873.40"/>
    </edge>
    <edge id=":c1r4_3" function="internal">
        <lane id=":c1r4_3_0" index="0" speed="6.51" length="9.03" shape="282.20,879.80 279.75,880.15 278.00,881.20 276.95,882.95 276.60,885.40"/>
    </edge>
    <edge id=":c1r4_4" function="internal">
        <lane id=":c1r4_4_0" index="0" speed="20.00" length="14.40" shape="282.20,879.80 267.80,879.80"/>
    </edge>
    <edge id=":c1r4_5" function="internal">
        <lane id=":c1r4_5_0" index="0" speed="8.67" length="8.16" shape="282.20,876.60 278.35,875.85 275.60,873.60 275.32,872.97"/>
    </edge>
    <edge id=":c1r4_13" function="internal">
        <lane id=":c1r4_13_0" index="0" speed="8.67" length="8.69" shape="275.32,872.97 273.95,869.85 273.40,864.60"/>
    </edge>
    <edge id=":c1r4_6" function="internal">
        <lane id=":c1r4_6_0" index="0" speed="6.51" length="9.03" shape="276.60,864.60 276.95,867.05 278.00,868.80 279.75,869.85 282.20,870.20"/>
    </edge>
    <edge id=":c1r4_7" function="internal">
        <lane id=":c1r4_7_0" index="0" speed="11.00" length="20.80" shape="276.60,864.60 276.60,885.40"/>
    </edge>
    <edge id=":c1r4_8" function="internal">
        <lane id=":c1r4_8_0" index="0" speed="8.67" length="5.56" shape="276.60,864.60 276.05,869.85 275.94,870.11"/>
    </edge>
    <edge id=":c1r4_14" function="internal">
        <lane id=":c1r4_14_0" index="0" speed="8.67" length="11.29" shape="275.94,870.11 274.40,873.60 271.65,875.85 267.80,876.60"/>
    </edge>
    <edge id=":c1r4_9" function="internal">
        <lane id=":c1r4_9_0" index="0" speed="6.51" length="9.03" shape="267.80,870.20 270.25,869.85 272.00,868.80 273.05,867.05 273.40,864.60"/>
    </edge>
    <edge id=":c1r4_10" function="internal">
        <lane id=":c1r4_10_0" index="0" speed="20.00" length="14.40" shape="267.80,870.20 282.20,870.20"/>
    </edge>
    <edge id=":c1r4_11" function="internal">
        <lane id=":c1r4_11_0" index="0" speed="8.67" length="8.16" shape="267.80,873.40 271.65,874.15 274.40,876.40 274.68,877.03"/>
    </edge>
    <edge id=":c1r4_15" function="internal">
        <lane id=":c1r4_15_0" index="0" speed="8.67" length="8.69" shape="274.68,877.03 276.05,880.15 276.60,885.40"/>
    </edge>
    <edge id=":c2r0_0" function="internal">
        <lane id=":c2r0_0_0" index="0" speed="6.51" length="9.03" shape="473.40,85.40 473.05,82.95 472.00,81.20 470.25,80.15 467.80,79.80"/>
    </edge>
    <edge id=":c2r0_1" function="internal">
        <lane id=":c2r0_1_0" index="0" speed="11.00" length="20.80" shape="473.40,85.40 473.40,64.60"/>
    </edge>
    <edge id=":c2r0_2" function="internal">
        <lane id=":c2r0_2_0" index="0" speed="8.67" length="5.56" shape="473.40,85.40 473.95,80.15 474.06,79.89"/>
    </edge>
    <edge id=":c2r0_12" function="internal">
        <lane id=":c2r0_12_0" index="0" speed="8.67" length="11.29" shape="474.06,79.89 475.60,76.40 478.35,74.15 482.20,73.40"/>
    </edge>
    <edge id=":c2r0_3" function="internal">
        <lane id=":c2r0_3_0" index="0" speed="6.51" length="9.03" shape="482.20,79.80 479.75,80.15 478.00,81.20 476.95,82.95 476.60,85.40"/>
    </edge>
    <edge id=":c2r0_4" function="internal">
        <lane id=":c2r0_4_0" index="0" speed="20.00" length="14.40" shape="482.20,79.80 467.80,79.80"/>
    </edge>
    <edge id=":c2r0_5" function="internal">
        <lane id=":c2r0_5_0" index="0" speed="8.67" length="8.16" shape="482.20,76.60 478.35,75.85 475.60,73.60 475.32,72.97"/>
    </edge>
    <edge id=":c2r0_13" function="internal">
        <lane id=":c2r0_13_0" index="0" speed="8.67" length="8.69" shape="475.32,72.97 473.95,69.85 473.40,64.60"/>
    </edge>
    <edge id=":c2r0_6" function="internal">
        <lane id=":c2r0_6_0" index="0" speed="6.51" length="9.03" shape="476.60,64.60 476.95,67.05 478.00,68.80 479.75,69.85 482.20,70.20"/>
    </edge>
    <edge id=":c2r0_7" function="internal">
        <lane id=":c2r0_7_0" index="0" speed="11.00" length="20.80" shape="476.60,64.60 476.60,85.40"/>
    </edge>
    <edge id=":c2r0_8" function="internal">
        <lane id=":c2r0_8_0" index="0" speed="8.67" length="5.56" shape="476.60,64.60 476.05,69.85 475.94,70.11"/>
    </edge>
    <edge id=":c2r0_14" function="internal">
        <lane id=":c2r0_14_0" index="0" speed="8.67" length="11.29" shape="475.94,70.11 474.40,73.60 471.65,75.85 467.80,76.60"/>
    </edge>
    <edge id=":c2r0_9" function="internal">
        <lane id=":c2r0_9_0" index="0" speed="6.51" length="9.03" shape="467.80,70.20 470.25,69.85 472.00,68.80 473.05,67.05 473.40,64.60"/>
    </edge>
    <edge id=":c2r0_10" function="internal">
        <lane id=":c2r0_10_0" index="0" speed="20.00" length="14.40" shape="467.80,70.20 482.20,70.20"/>
    </edge>
    <edge id=":c2r0_11" function="internal">
        <lane id=":c2r0_11_0" index="0" speed="8.67" length="8.16" shape="467.80,73.40 471.65,74.15 474.40,76.40 474.68,77.03"/>
    </edge>
    <edge id=":c2r0_15" function="internal">
        <lane id=":c2r0_15_0" index="0" speed="8.67" length="8.69" shape="474.68,77.03 476.05,80.15 476.60,85.40"/>
    </edge>
    <edge id=":c2r1_0" function="internal">
        <lane id=":c2r1_0_0" index="0" speed="6.51" length="9.03" shape="473.40,285.40 473.05,282.95 472.00,281.20 470.25,280.15 467.80,279.80"/>
    </edge>
    <edge id=":c2r1_1" function="internal">
        <lane id=":c2r1_1_0" index="0" speed="11.00" length="20.80" shape="473.40,285.40 473.40,264.60"/>
    </edge>
    <edge id=":c2r1_2" function="internal">
        <lane id=":c2r1_2_0" index="0" speed="8.67" length="5.56" shape="473.40,285.40 473.95,280.15 474.06,279.89"/>
    </edge>
    <edge id=":c2r1_12" function="internal">
        <lane id=":c2r1_12_0" index="0" speed="8.67" length="11.29" shape="474.06,279.89 475.60,276.40 478.35,274.15 482.20,273.40"/>
    </edge>
    <edge id=":c2r1_3" function="internal">
        <lane id=":c2r1_3_0" index="0" speed="6.51" length="9.03" shape="482.20,279.80 479.75,280.15 478.00,281.20 476.95,282.95 476.60,285.40"/>
    </edge>
    <edge id=":c2r1_4" function="internal">
        <lane id=":c2r1_4_0" index="0" speed="20.00" length="14.40" shape="482.20,279.80 467.80,279.80"/>
    </edge>
    <edge id=":c2r1_5" function="internal">
        <lane id=":c2r1_5_0" index="0" speed="8.67" length="8.16" shape="482.20,276.60 478.35,275.85 475.60,273.60 475.32,272.97"/>
    </edge>
    <edge id=":c2r1_13" function="internal">
        <lane id=":c2r1_13_0" index="0" speed="8.67" length="8.69" shape="475.32,272.97 473.95,269.85 473.40,264.60"/>
    </edge>
    <edge id=":c2r1_6" function="internal">
        <lane id=":c2r1_6_0" index="0" speed="6.51" length="9.03" shape="476.60,264.60 476.95,267.05 478.00,268.80 479.75,269.85 482.20,270.20"/>
    </edge>
    <edge id=":c2r1_7" function="internal">
        <lane id=":c2r1_7_0" index="0" speed="11.00" length="20.80" shape="476.60,264.60 476.60,285.40"/>
    </edge>
    <edge id=":c2r1_8" function="internal">
        <lane id=":c2r1_8_0" index="0" speed="8.67" length="5.56" shape="476.60,264.60 476.05,269.85 475.94,270.11"/>
    </edge>
    <edge id=":c2r1_14" function="internal">
        <lane id=":c2r1_14_0" index="0" speed="8.67" length="11.29" shape="475.94,270.11 474.40,273.60 471.65,275.85 467.80,276.60"/>
    </edge>
    <edge id=":c2r1_9" function="internal">
        <lane id=":c2r1_9_0" index="0" speed="6.51" length="9.03" shape="467.80,270.20 470.25,269.85 472.00,268.80 473.05,267.05 473.40,264.60"/>
    </edge>
    <edge id=":c2r1_10" function="internal">
        <lane id=":c2r1_10_0" index="0" speed="20.00" length="14.40" shape="467.80,270.20 482.20,270.20"/>
    </edge>
    <edge id=":c2r1_11" function="internal">
        <lane id=":c2r1_11_0" index="0" speed="8.67" length="8.16" shape="467.80,273.40 471.65,274.15 474.40,276.40 474.68,277.03"/>
    </edge>
    <edge id=":c2r1_15" function="internal">
        <lane id=":c2r1_15_0" index="0" speed="8.67" length="8.69" shape="474.68,277.03 476.05,280.15 476.60,285.40"/>
    </edge>
    <edge id=":c2r2_0" function="internal">
        <lane id=":c2r2_0_0" index="0" speed="6.51" length="9.03" shape="473.40,485.40 473.05,482.95 472.00,481.20 470.25,480.15 467.80,479.80"/>
    </edge>
    <edge id=":c2r2_1" function="internal">
        <lane id=":c2r2_1_0" index="0" speed="11.00" length="20.80" shape="473.40,485.40 473.40,464.60"/>
    </edge>
    <edge id=":c2r2_2" function="internal">
        <lane id=":c2r2_2_0" index="0" speed="8.67" length="5.56" shape="473.40,485.40 473.95,480.15 474.06,479.89"/>
    </edge>
    <edge id=":c2r2_12" function="internal">
        <lane id=":c2r2_12_0" index="0" speed="8.67" length="11.29" shape="474.06,479.89 475.60,476.40 478.35,474.15 482.20,473.40"/>
    </edge>
    <edge id=":c2r2_3" function="internal">
        <lane id=":c2r2_3_0" index="0" speed="6.51" length="9.03" shape="482.20,479.80 479.75,480.15 478.00,481.20 476.95,482.95 476.60,485.40"/>
    </edge>
    <edge id=":c2r2_4" function="internal">
        <lane id=":c2r2_4_0" index="0" speed="20.00" length="14.40" shape="482.20,479.80 467.80,479.80"/>
    </edge>
    <edge id=":c2r2_5" function="internal">
        <lane id=":c2r2_5_0" index="0" speed="8.67" length="8.16" shape="482.20,476.60 478.35,475.85 475.60,473.60 475.32,472.97"/>
    </edge>
    <edge id=":c2r2_13" function="internal">
        <lane id=":c2r2_13_0" index="0" speed="8.67" length="8.69" shape="475.32,472.97 473.95,469.85 473.40,464.60"/>
    </edge>
    <edge id=":c2r2_6" function="internal">
        <lane id=":c2r2_6_0" index="0" speed="6.51" length="9.03" shape="476.60,464.60 476.95,467.05 478.00,468.80 479.75,469.85 482.20,470.20"/>
    </edge>
    <edge id=":c2r2_7" function="internal">
        <lane id=":c2r2_7_0" index="0" speed="11.00" length="20.80" shape="476.60,464.60 476.60,485.40"/>
    </edge>
    <edge id=":c2r2_8" function="internal">
        <lane id=":c2r2_8_0" index="0" speed="8.67" length="5.56" shape="476.60,464.60 476.05,469.85 475.94,470.11"/>
    </edge>
    <edge id=":c2r2_14" function="internal">
        <lane id=":c2r2_14_0" index="0" speed="8.67" length="11.29" shape="475.94,470.11 474.40,473.60 471.65,475.85 467.80,476.60"/>
    </edge>
    <edge id=":c2r2_9" function="internal">
        <lane id=":c2r2_9_0" index="0" speed="6.51" length="9.03" shape="467.80,470.20 470.25,469.85 472.00,468.80 473.05,467.05 473.40,464.60"/>
    </edge>
    <edge id=":c2r2_10" function="internal">
        <lane id=":c2r2_10_0" index="0" speed="20.00" length="14.40" shape="467.80,470.20 482.20,470.20"/>
    </edge>
    <edge id=":c2r2_11" function="internal">
        <lane id=":c2r2_11_0" index="0" speed="8.67" length="8.16" shape="467.80,473.40 471.65,474.15 474.40,476.40 474.68,477.03"/>
    </edge>
    <edge id=":c2r2_15" function="internal">
        <lane id=":c2r2_15_0" index="0" speed="8.67" length="8.69" shape="474.68,477.03 476.05,480.15 476.60,485.40"/>
    </edge>
    <edge id=":c2r3_0" function="internal">
        <lane id=":c2r3_0_0" index="0" speed="6.51" length="9.03" shape="473.40,685.40 473.05,682.95 472.00,681.20 470.25,680.15 467.80,679.80"/>
    </edge>
    <edge id=":c2r3_1" function="internal">
        <lane id=":c2r3_1_0" index="0" speed="11.00" length="20.80" shape="473.40,685.40 473.40,664.60"/>
    </edge>
    <edge id=":c2r3_2" function="internal">
        <lane id=":c2r3_2_0" index="0" speed="8.67" length="5.56" shape="473.40,685.40 473.95,680.15 474.06,679.89"/>
    </edge>
    <edge id=":c2r3_12" function="internal">
        <lane id=":c2r3_12_0" index="0" speed="8.67" length="11.29" shape="474.06,679.89 475.60,676.40 478.35,674.15 482.20,673.40"/>
    </edge>
    <edge id=":c2r3_3" function="internal">
        <lane id=":c2r3_3_0" index="0" speed="6.51" length="9.03" shape="482.20,679.80 479.75,680.15 478.00,681.20 476.95,682.95 476.60,685.40"/>
    </edge>
    <edge id=":c2r3_4" function="internal">
        <lane id=":c2r3_4_0" index="0" speed="20.00" length="14.40" shape="482.20,679.80 467.80,679.80"/>
    </edge>
    <edge id=":c2r3_5" function="internal">
        <lane id=":c2r3_5_0" index="0" speed="8.67" length="8.16" shape="482.20,676.60 478.35,675.85 475.60,673.60 475.32,672.97"/>
    </edge>
    <edge id=":c2r3_13" function="internal">
        <lane id=":c2r3_13_0" index="0" speed="8.67" length="8.69" shape="475.32,672.97 473.95,669.85 473.40,664.60"/>
    </edge>
    <edge id=":c2r3_6" function="internal">
        <lane id=":c2r3_6_0" index="0" speed="6.51" length="9.03" shape="476.60,664.60 476.95,667.05 478.00,668.80 479.75,669.85 482.20,670.20"/>
    </edge>
    <edge id=":c2r3_7" function="internal">
        <lane id=":c2r3_7_0" index="0" speed="11.00" length="20.80" shape="476.60,664.60 476.60,685.40"/>
    </edge>
    <edge id=":c2r3_8" function="internal">
        <lane id=":c2r3_8_0" index="0" speed="8.67" length="5.56" shape="476.60,664.60 476.05,669.85 475.94,670.11"/>
    </edge>
    <edge id=":c2r3_14" function="internal">
        <lane id=":c2r3_14_0" index="0" speed="8.67" length="11.29" shape="475.94,670.11 474.40,673.60 471.65,675.85 467.80,676.60"/>
    </edge>
    <edge id=":c2r3_9" function="internal">
        <lane id=":c2r3_9_0" index="0" speed="6.51" length="9.03" shape="467.80,670.20 470.25,669.85 472.00,668.80 473.05,667.05 473.40,664.60"/>
    </edge>
    <edge id=":c2r3_10" function="internal">
        <lane id=":c2r3_10_0" index="0" speed="20.00" length="14.40" shape="467.80,670.20 482.20,670.20"/>
    </edge>
    <edge id=":c2r3_11" function="internal">
        <lane id=":c2r3_11_0" index="0" speed="8.67" length="8.16" shape="467.80,673.40 471.65,674.15 474.40,676.40 474.68,677.03"/>
    </edge>
    <edge id=":c2r3_15" function="internal">
        <lane id=":c2r3_15_0" index="0" speed="8.67" length="8.69" shape="474.68,677.03 476.05,680.15 476.60,685.40"/>
    </edge>
    <edge id=":c2r4_0" function="internal">
        <lane id=":c2r4_0_0" index="0" speed="6.51" length="9.03" shape="473.40,885.40 473.05,882.95 472.00,881.20 470.25,880.15 467.80,879.80"/>
    </edge>
    <edge id=":c2r4_1" function="internal">
        <lane id=":c2r4_1_0" index="0" speed="11.00" length="20.80" shape="473.40,885.40 473.40,864.60"/>
    </edge>
    <edge id=":c2r4_2" function="internal">
        <lane id=":c2r4_2_0" index="0" speed="8.67" length="5.56" shape="473.40,885.40 473.95,880.15 474.06,879.89"/>
    </edge>
    <edge id=":c2r4_12" function="internal">
        <lane id=":c2r4_12_0" index="0" speed="8.67" length="11.29" shape="474.06,879.89 475.60,876.40 478.35,874.15 482.20,873.40"/>
    </edge>
    <edge id=":c2r4_3" function="internal">
        <lane id=":c2r4_3_0" index="0" speed="6.51" length="9.03" shape="482.20,879.80 479.75,880.15 478.00,881.20 476.95,882.95 476.60,885.40"/>
    </edge>
    <edge id=":c2r4_4" function="internal">
        <lane id=":c2r4_4_0" index="0" speed="20.00" length="14.40" shape="482.20,879.80 467.80,879.80"/>
    </edge>
    <edge id=":c2r4_5" function="internal">
        <lane id=":c2r4_5_0" index="0" speed="8.67" length="8.16" shape="482.20,876.60 478.35,875.85 475.60,873.60 475.32,872.97"/>
    </edge>
    <edge id=":c2r4_13" function="internal">
        <lane id=":c2r4_13_0" index="0" speed="8.67" length="8.69" shape="475.32,872.97 473.95,869.85 473.40,864.60"/>
    </edge>
    <edge id=":c2r4_6" function="internal">
        <lane id=":c2r4_6_0" index="0" speed="6.51" length="9.03" shape="476.60,864.60 476.95,867.05 478.00,868.80 479.75,869.85 482.20,870.20"/>
    </edge>
    <edge id=":c2r4_7" function="internal">
        <lane id=":c2r4_7_0" index="0" speed="11.00" length="20.80" shape="476.60,864.60 476.60,885.40"/>
    </edge>
    <edge id=":c2r4_8" function="internal">
        <lane id=":c2r4_8_0" index="0" speed="8.67" length="5.56" shape="476.60,864.60 476.05,869.85 475.94,870.11"/>
    </edge>
    <edge id=":c2r4_14" function="internal">
        <lane id=":c2r4_14_0" index="0" speed="8.67" length="11.29" shape="475.94,870.11 474.40,873.60 471.65,875.85 467.80,876.60"/>
    </edge>
    <edge id=":c2r4_9" function="internal">
        <lane id=":c2r4_9_0" index="0" speed="6.51" length="9.03" shape="467.80,870.20 470.25,869.85 472.00,868.80 473.05,867.05 473.40,864.60"/>
    </edge>
    <edge id=":c2r4_10" function="internal">
        <lane id=":c2r4_10_0" index="0" speed="20.00" length="14.40" shape="467.80,870.20 482.20,870.20"/>
    </edge>
    <edge id=":c2r4_11" function="internal">
        <lane id=":c2r4_11_0" index="0" speed="8.67" length="8.16" shape="467.80,873.40 471.65,874.15 474.40,876.40 474.68,877.03"/>
    </edge>
    <edge id=":c2r4_15" function="internal">
        <lane id=":c2r4_15_0" index="0" speed="8.67" length="8.69" shape="474.68,877.03 476.05,880.15 476.60,885.40"/>
    </edge>
    <edge id=":c3r0_0" function="internal">
        <lane id=":c3r0_0_0" index="0" speed="6.51" length="9.03" shape="673.40,85.40 673.05,82.95 672.00,81.20 670.25,80.15 667.80,79.80"/>
    </edge>
    <edge id=":c3r0_1" function="internal">
        <lane id=":c3r0_1_0" index="0" speed="11.00" length="20.80" shape="673.40,85.40 673.40,64.60"/>
    </edge>
    <edge id=":c3r0_2" function="internal">
        <lane id=":c3r0_2_0" index="0" speed="8.67" length="5.56" shape="673.40,85.40 673.95,80.15 674.06,79.89"/>
    </edge>
    <edge id=":c3r0_12" function="internal">
        <lane id=":c3r0_12_0" index="0" speed="8.67" length="11.29" shape="674.06,79.89 675.60,76.40 678.35,74.15 682.20,73.40"/>
    </edge>
    <edge id=":c3r0_3" function="internal">
        <lane id=":c3r0_3_0" index="0" speed="6.51" length="9.03" shape="682.20,79.80 679.75,80.15 678.00,81.20 676.95,82.95 676.60,85.40"/>
    </edge>
    <edge id=":c3r0_4" function="internal">
        <lane id=":c3r0_4_0" index="0" speed="20.00" length="14.40" shape="682.20,79.80 667.80,79.80"/>
    </edge>
    <edge id=":c3r0_5" function="internal">
        <lane id=":c3r0_5_0" index="0" speed="8.67" length="8.16" shape="682.20,76.60 678.35,75.85 675.60,73.60 675.32,72.97"/>
    </edge>
    <edge id=":c3r0_13" function="internal">
        <lane id=":c3r0_13_0" index="0" speed="8.67" length="8.69" shape="675.32,72.97 673.95,69.85 673.40,64.60"/>
    </edge>
    <edge id=":c3r0_6" function="internal">
        <lane id=":c3r0_6_0" index="0" speed="6.51" length="9.03" shape="676.60,64.60 676.95,67.05 678.00,68.80 679.75,69.85 682.20,70.20"/>
    </edge>
    <edge id=":c3r0_7" function="internal">
        <lane id=":c3r0_7_0" index="0" speed="11.00" length="20.80" shape="676.60,64.60 676.60,85.40"/>
    </edge>
    <edge id=":c3r0_8" function="internal">
        <lane id=":c3r0_8_0" index="0" speed="8.67" length="5.56" shape="676.60,64.60 676.05,69.85 675.94,70.11"/>
    </edge>
    <edge id=":c3r0_14" function="internal">
        <lane id=":c3r0_14_0" index="0" speed="8.67" length="11.29" shape="675.94,70.11 674.40,73.60 671.65,75.85 667.80,76.60"/>
    </edge>
    <edge id=":c3r0_9" function="internal">
        <lane id=":c3r0_9_0" index="0" speed="6.51" length="9.03" shape="667.80,70.20 670.25,69.85 672.00,68.80 673.05,67.05 673.40,64.60"/>
    </edge>
    <edge id=":c3r0_10" function="internal">
        <lane id=":c3r0_10_0" index="0" speed="20.00" length="14.40" shape="667.80,70.20 682.20,70.20"/>
    </edge>
    <edge id=":c3r0_11" function="internal">
        <lane id=":c3r0_11_0" index="0" speed="8.67" length="8.16" shape="667.80,73.40 671.65,74.15 674.40,76.40 674.68,77.03"/>
    </edge>
    <edge id=":c3r0_15" function="internal">
        <lane id=":c3r0_15_0" index="0" speed="8.67" length="8.69" shape="674.68,77.03 676.05,80.15 676.60,85.40"/>
    </edge>
    <edge id=":c3r1_0" function="internal">
        <lane id=":c3r1_0_0" index="0" speed="6.51" length="9.03" shape="673.40,285.40 673.05,282.95 672.00,281.20 670.25,280.15 667.80,279.80"/>
    </edge>
    <edge id=":c3r1_1" function="internal">
        <lane id=":c3r1_1_0" index="0" speed="11.00" length="20.80" shape="673.40,285.40 673.40,264.60"/>
    </edge>
    <edge id=":c3r1_2" function="internal">
        <lane id=":c3r1_2_0" index="0" speed="8.67" length="5.56" shape="673.40,285.40 673.95,280.15 674.06,279.89"/>
    </edge>
    <edge id=":c3r1_12" function="internal">
        <lane id=":c3r1_12_0" index="0" speed="8.67" length="11.29" shape="674.06,279.89 675.60,276.40 678.35,274.15 682.20,273.40"/>
    </edge>
    <edge id=":c3r1_3" function="internal">
        <lane id=":c3r1_3_0" index="0" speed="6.51" length="9.03" shape="682.20,279.80 679.75,280.15 678.00,281.20 676.95,282.95 676.60,285.40"/>
    </edge>
    <edge id=":c3r1_4" function="internal">
        <lane id=":c3r1_4_0" index="0" speed="20.00" length="14.40" shape="682.20,279.80 667.80,279.80"/>
    </edge>
    <edge id=":c3r1_5" function="internal">
        <lane id=":c3r1_5_0" index="0" speed="8.67" length="8.16" shape="682.20,276.60 678.35,275.85 675.60,273.60 675.32,272.97"/>
    </edge>
    <edge id=":c3r1_13" function="internal">
        <lane id=":c3r1_13_0" index="0" speed="8.67" length="8.69" shape="675.32,272.97 673.95,269.85 673.40,264.60"/>
    </edge>
    <edge id=":c3r1_6" function="internal">
        <lane id=":c3r1_6_0" index="0" speed="6.51" length="9.03" shape="676.60,264.60 676.95,267.05 678.00,268.80 679.75,269.85 682.20,270.20"/>
    </edge>
    <edge id=":c3r1_7" function="internal">
        <lane id=":c3r1_7_0" index="0" speed="11.00" length="20.80" shape="676.60,264.60 676.60,285.40"/>
    </edge>
    <edge id=":c3r1_8" function="internal">
        <lane id=":c3r1_8_0" index="0" speed="8.67" length="5.56" shape="676.60,264.60 676.05,269.85 675.94,270.11"/>
    </edge>
    <edge id=":c3r1_14" function="internal">
        <lane id=":c3r1_14_0" index="0" speed="8.67" length="11.29" shape="675.94,270.11 674.40,273.60 671.65,275.85 667.80,276.60"/>
    </edge>
    <edge id=":c3r1_9" function="internal">
        <lane id=":c3r1_9_0" index="0" speed="6.51" length="9.03" shape="667.80,270.20 670.25,269.85 672.00,268.80 673.05,267.05 673.40,264.60"/>
    </edge>
    <edge id=":c3r1_10" function="internal">
        <lane id=":c3r1_10_0" index="0" speed="20.00" length="14.40" shape="667.80,270.20 682.20,270.20"/>
    </edge>
    <edge id=":c3r1_11" function="internal">
        <lane id=":c3r1_11_0" index="0" speed="8.67" length="8.16" shape="667.80,273.40 671.65,274.15 674.40,276.40 674.68,277.03"/>
    </edge>
    <edge id=":c3r1_15" function="internal">
        <lane id=":c3r1_15_0" index="0" speed="8.67" length="8.69" shape="674.68,277.03 676.05,280.15 676.60,285.40"/>
    </edge>
    <edge id=":c3r2_0" function="internal">
        <lane id=":c3r2_0_0" index="0" speed="6.51" length="9.03" shape="673.40,485.40 673.05,482.95 672.00,481.20 670.25,480.15 667.80,479.80"/>
    </edge>
    <edge id=":c3r2_1" function="internal">
        <lane id=":c3r2_1_0" index="0" speed="11.00" length="20.80" shape="673.40,485.40 673.40,464.60"/>
    </edge>
    <edge id=":c3r2_2" function="internal">
        <lane id=":c3r2_2_0" index="0" speed="8.67" length="5.56" shape="673.40,485.40 673.95,480.15 674.06,479.89"/>
    </edge>
    <edge id=":c3r2_12" function="internal">
        <lane id=":c3r2_12_0" index="0" speed="8.67" length="11.29" shape="674.06,479.89 675.60,476.40 678.35,474.15 682.20,473.40"/>
    </edge>
    <edge id=":c3r2_3" function="internal">
        <lane id=":c3r2_3_0" index="0" speed="6.51" length="9.03" shape="682.20,479.80 679.75,480.15 678.00,481.20 676.95,482.95 676.60,485.40"/>
    </edge>
    <edge id=":c3r2_4" function="internal">
        <lane id=":c3r2_4_0" index="0" speed="20.00" length="14.40" shape="682.20,479.80 667.80,479.80"/>
    </edge>
    <edge id=":c3r2_5" function="internal">
        <lane id=":c3r2_5_0" index="0" speed="8.67" length="8.16" shape="682.20,476.60 678.35,475.85 675.60,473.60 675.32,472.97"/>
    </edge>
    <edge id=":c3r2_13" function="internal">
        <lane id=":c3r2_13_0" index="0" speed="8.67" length="8.69" shape="675.32,472.97 673.95,469.85 673.40,464.60"/>
    </edge>
    <edge id=":c3r2_6" function="internal">
        <lane id=":c3r2_6_0" index="0" speed="6.51" length="9.03" shape="676.60,464.60 676.95,467.05 678.00,468.80 679.75,469.85 682.20,470.20"/>
    </edge>
    <edge id=":c3r2_7" function="internal">
        <lane id=":c3r2_7_0" index="0" speed="11.00" length="20.80" shape="676.60,464.60 676.60,485.40"/>
    </edge>
    <edge id=":c3r2_8" function="internal">
        <lane id=":c3r2_8_0" index="0" speed="8.67" length="5.56" shape="676.60,464.60 676.05,469.85 675.94,470.11"/>
    </edge>
    <edge id=":c3r2_14" function="internal">
        <lane id=":c3r2_14_0" index="0" speed="8.67" length="11.29" shape="675.94,470.11 674.40,473.60 671.65,475.85 667.80,476.60"/>
    </edge>
    <edge id=":c3r2_9" function="internal">
        <lane id=":c3r2_9_0" index="0" speed="6.51" length="9.03" shape="667.80,470.20 670.25,469.85 672.00,468.80 673.05,467.05 673.40,464.60"/>
    </edge>
    <edge id=":c3r2_10" function="internal">
        <lane id=":c3r2_10_0" index="0" speed="20.00" length="14.40" shape="667.80,470.20 682.20,470.20"/>
    </edge>
    <edge id=":c3r2_11" function="internal">
        <lane id=":c3r2_11_0" index="0" speed="8.67" length="8.16" shape="667.80,473.40 671.65,474.15 674.40,476.40 674.68,477.03"/>
    </edge>
    <edge id=":c3r2_15" function="internal">
        <lane id=":c3r2_15_0" index="0" speed="8.67" length="8.69" shape="674.68,477.03 676.05,480.15 676.60,485.40"/>
    </edge>
    <edge id=":c3r3_0" function="internal">
        <lane id=":c3r3_0_0" index="0" speed="6.51" length="9.03" shape="673.40,685.40 673.05,682.95 672.00,681.20 670.25,680.15 667.80,679.80"/>
    </edge>
    <edge id=":c3r3_1" function="internal">
        <lane id=":c3r3_1_0" index="0" speed="11.00" length="20.80" shape="673.40,685.40 673.40,664.60"/>
    </edge>
    <edge id=":c3r3_2" function="internal">
        <lane id=":c3r3_2_0" index="0" speed="8.67" length="5.56" shape="673.40,685.40 673.95,680.15 674.06,679.89"/>
    </edge>
    <edge id=":c3r3_12" function="internal">
        <lane id=":c3r3_12_0" index="0" speed="8.67" length="11.29" shape="674.06,679.89 675.60,676.40 678.35,674.15 682.20,673.40"/>
    </edge>
    <edge id=":c3r3_3" function="internal">
        <lane id=":c3r3_3_0" index="0" speed="6.51" length="9.03" shape="682.20,679.80 679.75,680.15 678.00,681.20 676.95,682.95 676.60,685.40"/>
    </edge>
    <edge id=":c3r3_4" function="internal">
        <lane id=":c3r3_4_0" index="0" speed="20.00" length="14.40" shape="682.20,679.80 667.80,679.80"/>
    </edge>
    <edge id=":c3r3_5" function="internal">
        <lane id=":c3r3_5_0" index="0" speed="8.67" length="8.16" shape="682.20,676.60 678.35,675.85 675.60,673.60 675.32,672.97"/>
    </edge>
    <edge id=":c3r3_13" function="internal">
        <lane id=":c3r3_13_0" index="0" speed="8.67" length="8.69" shape="675.32,672.97 673.95,669.85 673.40,664.60"/>
    </edge>
    <edge id=":c3r3_6" function="internal">
        <lane id=":c3r3_6_0" index="0" speed="6.51" length="9.03" shape="676.60,664.60 676.95,667.05 678.00,668.80 679.75,669.85 682.20,670.20"/>
    </edge>
    <edge id=":c3r3_7" function="internal">
        <lane id=":c3r3_7_0" index="0" speed="11.00" length="20.80" shape="676.60,664.60 676.60,685.40"/>
    </edge>
    <edge id=":c3r3_8" function="internal">
        <lane id=":c3r3_8_0" index="0" speed="8.67" length="5.56" shape="676.60,664.60 676.05,669.85 675.94,670.11"/>
    </edge>
    <edge id=":c3r3_14" function="internal">
        <lane id=":c3r3_14_0" index="0" speed="8.67" length="11.29" shape="675.94,670.11 674.40,673.60 671.65,675.85 667.80,676.60"/>
    </edge>
    <edge id=":c3r3_9" function="internal">
        <lane id=":c3r3_9_0" index="0" speed="6.51" length="9.03" shape="667.80,670.20 670.25,669.85 672.00,668.80 673.05,667.05 673.40,664.60"/>
    </edge>
    <edge id=":c3r3_10" function="internal">
        <lane id=":c3r3_10_0" index="0" speed="20.00" length="14.40" shape="667.80,670.20 682.20,670.20"/>
    </edge>
    <edge id=":c3r3_11" function="internal">
        <lane id=":c3r3_11_0" index="0" speed="8.67" length="8.16" shape="667.80,673.40 671.65,674.15 674.40,676.40 674.68,677.03"/>
    </edge>
    <edge id=":c3r3_15" function="internal">
        <lane id=":c3r3_15_0" index="0" speed="8.67" length="8.69" shape="674.68,677.03 676.05,680.15 676.60,685.40"/>
    </edge>
    <edge id=":c3r4_0" function="internal">
        <lane id=":c3r4_0_0" index="0" speed="6.51" length="9.03" shape="673.40,885.40 673.05,882.95 672.00,881.20 670.25,880.15 667.80,879.80"/>
    </edge>
    <edge id=":c3r4_1" function="internal">
        <lane id=":c3r4_1_0" index="0" speed="11.00" length="20.80" shape="673.40,885.40 673.40,864.60"/>
    </edge>
    <edge id=":c3r4_2" function="internal">
        <lane id=":c3r4_2_0" index="0" speed="8.67" length="5.56" shape="673.40,885.40 673.95,880.15 674.06,879.89"/>
    </edge>
    <edge id=":c3r4_12" function="internal">
        <lane id=":c3r4_12_0" index="0" speed="8.67" length="11.29" shape="674.06,879.89 675.60,876.40 678.35,874.15 682.20,873.40"/>
    </edge>
    <edge id=":c3r4_3" function="internal">
        <lane id=":c3r4_3_0" index="0" speed="6.51" length="9.03" shape="682.20,879.80 679.75,880.15 678.00,881.20 676.95,882.95 676.60,885.40"/>
    </edge>
    <edge id=":c3r4_4" function="internal">
        <lane id=":c3r4_4_0" index="0" speed="20.00" length="14.40" shape="682.20,879.80 667.80,879.80"/>
    </edge>
    <edge id=":c3r4_5" function="internal">
        <lane id=":c3r4_5_0" index="0" speed="8.67" length="8.16" shape="682.20,876.60 678.35,875.85 675.60,873.60 675.32,872.97"/>
    </edge>
    <edge id=":c3r4_13" function="internal">
        <lane id=":c3r4_13_0" index="0" speed="8.67" length="8.69" shape="675.32,872.97 673.95,869.85 673.40,864.60"/>
    </edge>
    <edge id=":c3r4_6" function="internal">
        <lane id=":c3r4_6_0" index="0" speed="6.51" length="9.03" shape="676.60,864.60 676.95,867.05 678.00,868.80 679.75,869.85 682.20,870.20"/>
    </edge>
    <edge id=":c3r4_7" function="internal">
        <lane id=":c3r4_7_0" index="0" speed="11.00" length="20.80" shape="676.60,864.60 676.60,885.40"/>
    </edge>
    <edge id=":c3r4_8" function="internal">
        <lane id=":c3r4_8_0" index="0" speed="8.67" length="5.56" shape="676.60,864.60 676.05,869.85 675.94,870.11"/>
    </edge>
    <edge id=":c3r4_14" function="internal">
        <lane id=":c3r4_14_0" index="0" speed="8.67" length="11.29" shape="675.94,870.11 674.40,873.60 671.65,875.85 667.80,876.60"/>
    </edge>
    <edge id=":c3r4_9" function="internal">
        <lane id=":c3r4_9_0" index="0" speed="6.51" length="9.03" shape="667.80,870.20 670.25,869.85 672.00,868.80 673.05,867.05 673.40,864.60"/>
    </edge>
    <edge id=":c3r4_10" function="internal">
        <lane id=":c3r4_10_0" index="0" speed="20.00" length="14.40" shape="667.80,870.20 682.20,870.20"/>
    </edge>
    <edge id=":c3r4_11" function="internal">
        <lane id=":c3r4_11_0" index="0" speed="8.67" length="8.16" shape="667.80,873.40 671.65,874.15 674.40,876.40 674.68,877.03"/>
    </edge>
    <edge id=":c3r4_15" function="internal">
        <lane id=":c3r4_15_0" index="0" speed="8.67" length="8.69" shape="674.68,877.03 676.05,880.15 676.60,885.40"/>
    </edge>
    <edge id=":c4r0_0" function="internal">
        <lane id=":c4r0_0_0" index="0" speed="6.51" length="9.03" shape="873.40,85.40 873.05,82.95 872.00,81.20 870.25,80.15 867.80,79.80"/>
    </edge>
    <edge id=":c4r0_1" function="internal">
        <lane id=":c4r0_1_0" index="0" speed="11.00" length="20.80" shape="873.40,85.40 873.40,64.60"/>
    </edge>
    <edge id=":c4r0_2" function="internal">
        <lane id=":c4r0_2_0" index="0" speed="8.67" length="5.56" shape="873.40,85.40 873.95,80.15 874.06,79.89"/>
    </edge>
    <edge id=":c4r0_12" function="internal">
        <lane id=":c4r0_12_0" index="0" speed="8.67" length="11.29" shape="874.06,79.89 875.60,76.40 878.35,74.15 882.20,73.40"/>
    </edge>
    <edge id=":c4r0_3" function="internal">
        <lane id=":c4r0_3_0" index="0" speed="6.51" length="9.03" shape="882.20,79.80 879.75,80.15 878.00,81.20 876.95,82.95 876.60,85.40"/>
    </edge>
    <edge id=":c4r0_4" function="internal">
        <lane id=":c4r0_4_0" index="0" speed="20.00" length="14.40" shape="882.20,79.80 867.80,79.80"/>
    </edge>
    <edge id=":c4r0_5" function="internal">
        <lane id=":c4r0_5_0" index="0" speed="8.67" length="8.16" shape="882.20,76.60 878.35,75.85 875.60,73.60 875.32,72.97"/>
    </edge>
    <edge id=":c4r0_13" function="internal">
        <lane id=":c4r0_13_0" index="0" speed="8.67" length="8.69" shape="875.32,72.97 873.95,69.85 873.40,64.60"/>
    </edge>
    <edge id=":c4r0_6" function="internal">
        <lane id=":c4r0_6_0" index="0" speed="6.51" length="9.03" shape="876.60,64.60 876.95,67.05 878.00,68.80 879.75,69.85 882.20,70.20"/>
    </edge>
    <edge id=":c4r0_7" function="internal">
        <lane id=":c4r0_7_0" index="0" speed="11.00" length="20.80" shape="876.60,64.60 876.60,85.40"/>
    </edge>
    <edge id=":c4r0_8" function="internal">
        <lane id=":c4r0_8_0" index="0" speed="8.67" length="5.56" shape="876.60,64.60 876.05,69.85 875.94,70.11"/>
    </edge>
    <edge id=":c4r0_14" function="internal">
        <lane id=":c4r0_14_0" index="0" speed="8.67" length="11.29" shape="875.94,70.11 874.40,73.60 871.65,75.85 867.80,76.60"/>
    </edge>
    <edge id=":c4r0_9" function="internal">
        <lane id=":c4r0_9_0" index="0" speed="6.51" length="9.03" shape="867.80,70.20 870.25,69.85 872.00,68.80 873.05,67.05 873.40,64.60"/>
    </edge>
    <edge id=":c4r0_10" function="internal">
        <lane id=":c4r0_10_0" index="0" speed="20.00" length="14.40" shape="867.80,70.20 882.20,70.20"/>
    </edge>
    <edge id=":c4r0_11" function="internal">
        <lane id=":c4r0_11_0" index="0" speed="8.67" length="8.16" shape="867.80,73.40 871.65,74.15 874.40,76.40 874.68,77.03"/>
    </edge>
    <edge id=":c4r0_15" function="internal">
        <lane id=":c4r0_15_0" index="0" speed="8.67" length="8.69" shape="874.68,77.03 876.05,80.15 876.60,85.40"/>
    </edge>
    <edge id=":c4r1_0" function="internal">
        <lane id=":c4r1_0_0" index="0" speed="6.51" length="9.03" shape="873.40,285.40 873.05,282.95 872.00,281.20 870.25,280.15 867.80,279.80"/>
    </edge>
    <edge id=":c4r1_1" function="internal">
        <lane id=":c4r1_1_0" index="0" speed="11.00" length="20.80" shape="873.40,285.40 873.40,264.60"/>
    </edge>
    <edge id=":c4r1_2" function="internal">
        <lane id=":c4r1_2_0" index="0" speed="8.67" length="5.56" shape="873.40,285.40 873.95,280.15 874.06,279.89"/>
    </edge>
    <edge id=":c4r1_12" function="internal">
        <lane id=":c4r1_12_0" index="0" speed="8.67" length="11.29" shape="874.06,279.89 875.60,276.40 878.35,274.15 882.20,273.40"/>
    </edge>
    <edge id=":c4r1_3" function="internal">
        <lane id=":c4r1_3_0" index="0" speed="6.51" length="9.03" shape="882.20,279.80 879.75,280.15 878.00,281.20 876.95,282.95 876.60,285.40"/>
    </edge>
    <edge id=":c4r1_4" function="internal">
        <lane id=":c4r1_4_0" index="0" speed="20.00" length="14.40" shape="882.20,279.80 867.80,279.80"/>
    </edge>
    <edge id=":c4r1_5" function="internal">
        <lane id=":c4r1_5_0" index="0" speed="8.67" length="8.16" shape="882.20,276.60 878.35,275.85 875.60,273.60 875.32,272.97"/>
    </edge>
    <edge id=":c4r1_13" function="internal">
        <lane id=":c4r1_13_0" index="0" speed="8.67" length="8.69" shape="875.32,272.97 873.95,269.85 873.40,264.60"/>
    </edge>
    <edge id=":c4r1_6" function="internal">
        <lane id=":c4r1_6_0" index="0" speed="6.51" length="9.03" shape="876.60,264.60 876.95,267.05 878.00,268.80 879.75,269.85 882.20,270.20"/>
    </edge>
    <edge id=":c4r1_7" function="internal">
        <lane id=":c4r1_7_0" index="0" speed="11.00" length="20.80" shape="876.60,264.60 876.60,285.40"/>
    </edge>
    <edge id=":c4r1_8" function="internal">
        <lane id=":c4r1_8_0" index="0" speed="8.67" length="5.56" shape="876.60,264.60 876.05,269.85 875.94,270.11"/>
    </edge>
    <edge id=":c4r1_14" function="internal">
        <lane id=":c4r1_14_0" index="0" speed="8.67" length="11.29" shape="875.94,270.11 874.40,273.60 871.65,275.85 867.80,276.60"/>
    </edge>
    <edge id=":c4r1_9" function="internal">
        <lane id=":c4r1_9_0" index="0" speed="6.51" length="9.03" shape="867.80,270.20 870.25,269.85 872.00,268.80 873.05,267.05 873.40,264.60"/>
    </edge>
    <edge id=":c4r1_10" function="internal">
        <lane id=":c4r1_10_0" index="0" speed="20.00" length="14.40" shape="867.80,270.20 882.20,270.20"/>
    </edge>
    <edge id=":c4r1_11" function="internal">
        <lane id=":c4r1_11_0" index="0" speed="8.67" length="8.16" shape="867.80,273.40 871.65,274.15 874.40,276.40 874.68,277.03"/>
    </edge>
    <edge id=":c4r1_15" function="internal">
        <lane id=":c4r1_15_0" index="0" speed="8.67" length="8.69" shape="874.68,277.03 876.05,280.15 876.60,285.40"/>
    </edge>
    <edge id=":c4r2_0" function="internal">
        <lane id=":c4r2_0_0" index="0" speed="6.51" length="9.03" shape="873.40,485.40 873.05,482.95 872.00,481.20 870.25,480.15 867.80,479.80"/>
    </edge>
    <edge id=":c4r2_1" function="internal">
        <lane id=":c4r2_1_0" index="0" speed="11.00" length="20.80" shape="873.40,485.40 873.40,464.60"/>
    </edge>
    <edge id=":c4r2_2" function="internal">
        <lane id=":c4r2_2_0" index="0" speed="8.67" length="5.56" shape="873.40,485.40 873.95,480.15 874.06,479.89"/>
    </edge>
    <edge id=":c4r2_12" function="internal">
        <lane id=":c4r2_12_0" index="0" speed="8.67" length="11.29" shape="874.06,479.89 875.60,476.40 878.35,474.15 882.20,473.40"/>
    </edge>
    <edge id=":c4r2_3" function="internal">
        <lane id=":c4r2_3_0" index="0" speed="6.51" length="9.03" shape="882.20,479.80 879.75,480.15 878.00,481.20 876.95,482.95 876.60,485.40"/>
    </edge>
    <edge id=":c4r2_4" function="internal">
        <lane id=":c4r2_4_0" index="0" speed="20.00" length="14.40" shape="882.20,479.80 867.80,479.80"/>
    </edge>
    <edge id=":c4r2_5" function="internal">
        <lane id=":c4r2_5_0" index="0" speed="8.67" length="8.16" shape="882.20,476.60 878.35,475.85 875.60,473.60 875.32,472.97"/>
    </edge>
    <edge id=":c4r2_13" function="internal">
        <lane id=":c4r2_13_0" index="0" speed="8.67" length="8.69" shape="875.32,472.97 873.95,469.85 873.40,464.60"/>
    </edge>
    <edge id=":c4r2_6" function="internal">
        <lane id=":c4r2_6_0" index="0" speed="6.51" length="9.03" shape="876.60,464.60 876.95,467.05 878.00,468.80 879.75,469.85 882.20,470.20"/>
    </edge>
    <edge id=":c4r2_7" function="internal">
        <lane id=":c4r2_7_0" index="0" speed="11.00" length="20.80" shape="876.60,464.60 876.60,485.40"/>
    </edge>
    <edge id=":c4r2_8" function="internal">
        <lane id=":c4r2_8_0" index="0" speed="8.67" length="5.56" shape="876.60,464.60 876.05,469.85 875.94,470.11"/>
    </edge>
    <edge id=":c4r2_14" function="internal">
        <lane id=":c4r2_14_0" index="0" speed="8.67" length="11.29" shape="875.94,470.11 874.40,473.60 871.65,475.85 867.80,476.60"/>
    </edge>
    <edge id=":c4r2_9" function="internal">
        <lane id=":c4r2_9_0" index="0" speed="6.51" length="9.03" shape="867.80,470.20 870.25,469.85 872.00,468.80 873.05,467.05 873.40,464.60"/>
    </edge>
    <edge id=":c4r2_10" function="internal">
        <lane id=":c4r2_10_0" index="0" speed="20.00" length="14.40" shape="867.80,470.20 882.20,470.20"/>
    </edge>
    <edge id=":c4r2_11" function="internal">
        <lane id=":c4r2_11_0" index="0" speed="8.67" length="8.16" shape="867.80,473.40 871.65,474.15 874.40,476.40 874.68,477.03"/>
    </edge>
    <edge id=":c4r2_15" function="internal">
        <lane id=":c4r2_15_0" index="0" speed="8.67" length="8.69" shape="874.68,477.03 876.05,480.15 876.60,485.40"/>
    </edge>
    <edge id=":c4r3_0" function="internal">
        <lane id=":c4r3_0_0" index="0" speed="6.51" length="9.03" shape="873.40,685.40 873.05,682.95 872.00,681.20 870.25,680.15 867.80,679.80"/>
    </edge>
    <edge id=":c4r3_1" function="internal">
        <lane id=":c4r3_1_0" index="0" speed="11.00" length="20.80" shape="873.40,685.40 873.40,664.60"/>
    </edge>
    <edge id=":c4r3_2" function="internal">
        <lane id=":c4r3_2_0" index="0" speed="8.67" length="5.56" shape="873.40,685.40 873.95,680.15 874.06,679.89"/>
    </edge>
    <edge id=":c4r3_12" function="internal">
        <lane id=":c4r3_12_0" index="0" speed="8.67" length="11.29" shape="874.06,679.89 875.60,676.40 878.35,674.15 882.20,673.40"/>
    </edge>
    <edge id=":c4r3_3" function="internal">
        <lane id=":c4r3_3_0" index="0" speed="6.51" length="9.03" shape="882.20,679.80 879.75,680.15 878.00,681.20 876.95,682.95 876.60,685.40"/>
    </edge>
    <edge id=":c4r3_4" function="internal">
        <lane id=":c4r3_4_0" index="0" speed="20.00" length="14.40" shape="882.20,679.80 867.80,679.80"/>
    </edge>
    <edge id=":c4r3_5" function="internal">
        <lane id=":c4r3_5_0" index="0" speed="8.67" length="8.16" shape="882.20,676.60 878.35,675.85 875.60,673.60 875.32,672.97"/>
    </edge>
    <edge id=":c4r3_13" function="internal">
        <lane id=":c4r3_13_0" index="0" speed="8.67" length="8.69" shape="875.32,672.97 873.95,669.85 873.40,664.60"/>
    </edge>
    <edge id=":c4r3_6" function="internal">
        <lane id=":c4r3_6_0" index="0" speed="6.51" length="9.03" shape="876.60,664.60 876.95,667.05 878.00,668.80 879.75,669.85 882.20,670.20"/>
    </edge>
    <edge id=":c4r3_7" function="internal">
        <lane id=":c4r3_7_0" index="0" speed="11.00" length="20.80" shape="876.60,664.60 876.60,685.40"/>
    </edge>
    <edge id=":c4r3_8" function="internal">
        <lane id=":c4r3_8_0" index="0" speed="8.67" length="5.56" shape="876.60,664.60 876.05,669.85 875.94,670.11"/>
    </edge>
    <edge id=":c4r3_14" function="internal">
        <lane id=":c4r3_14_0" index="0" speed="8.67" length="11.29" shape="875.94,670.11 874.40,673.60 871.65,675.85 867.80,676.60"/>
    </edge>
    <edge id=":c4r3_9" function="internal">
        <lane id=":c4r3_9_0" index="0" speed="6.51" length="9.03" shape="867.80,670.20 870.25,669.85 872.00,668.80 873.05,667.05 873.40,664.60"/>
    </edge>
    <edge id=":c4r3_10" function="internal">
        <lane id=":c4r3_10_0" index="0" speed="20.00" length="14.40" shape="867.80,670.20 882.20,670.20"/>
    </edge>
    <edge id=":c4r3_11" function="internal">
        <lane id=":c4r3_11_0" index="0" speed="8.67" length="8.16" shape="867.80,673.40 871.65,674.15 874.40,676.40 874.68,677.03"/>
    </edge>
    <edge id=":c4r3_15" function="internal">
        <lane id=":c4r3_15_0" index="0" speed="8.67" length="8.69" shape="874.68,677.03 876.05,680.15 876.60,685.40"/>
    </edge>
    <edge id=":c4r4_0" function="internal">
        <lane id=":c4r4_0_0" index="0" speed="6.51" length="9.03" shape="873.40,885.40 873.05,882.95 872.00,881.20 870.25,880.15 867.80,879.80"/>
    </edge>
    <edge id=":c4r4_1" function="internal">
        <lane id=":c4r4_1_0" index="0" speed="11.00" length="20.80" shape="873.40,885.40 873.40,864.60"/>
    </edge>
    <edge id=":c4r4_2" function="internal">
        <lane id=":c4r4_2_0" index="0" speed="8.67" length="5.56" shape="873.40,885.40 873.95,880.15 874.06,879.89"/>
    </edge>
    <edge id=":c4r4_12" function="internal">
        <lane id=":c4r4_12_0" index="0" speed="8.67" length="11.29" shape="874.06,879.89 875.60,876.40 878.35,874.15 882.20,873.40"/>
    </edge>
    <edge id=":c4r4_3" function="internal">
        <lane id=":c4r4_3_0" index="0" speed="6.51" length="9.03" shape="882.20,879.80 879.75,880.15 878.00,881.20 876.95,882.95 876.60,885.40"/>
    </edge>
    <edge id=":c4r4_4" function="internal">
        <lane id=":c4r4_4_0" index="0" speed="20.00" length="14.40" shape="882.20,879.80 867.80,879.80"/>
    </edge>
    <edge id=":c4r4_5" function="internal">
        <lane id=":c4r4_5_0" index="0" speed="8.67" length="8.16" shape="882.20,876.60 878.35,875.85 875.60,873.60 875.32,872.97"/>
    </edge>
    <edge id=":c4r4_13" function="internal">
        <lane id=":c4r4_13_0" index="0" speed="8.67" length="8.69" shape="875.32,872.97 873.95,869.85 873.40,864.60"/>
    </edge>
    <edge id=":c4r4_6" function="internal">
        <lane id=":c4r4_6_0" index="0" speed="6.51" length="9.03" shape="876.60,864.60 876.95,867.05 878.00,868.80 879.75,869.85 882.20,870.20"/>
    </edge>
    <edge id=":c4r4_7" function="internal">
        <lane id=":c4r4_7_0" index="0" speed="11.00" length="20.80" shape="876.60,864.60 876.60,885.40"/>
    </edge>
    <edge id=":c4r4_8" function="internal">
        <lane id=":c4r4_8_0" index="0" speed="8.67" length="5.56" shape="876.60,864.60 876.05,869.85 875.94,870.11"/>
    </edge>
    <edge id=":c4r4_14" function="internal">
        <lane id=":c4r4_14_0" index="0" speed="8.67" length="11.29" shape="875.94,870.11 874.40,873.60 871.65,875.85 867.80,876.60"/>
    </edge>
    <edge id=":c4r4_9" function="internal">
        <lane id=":c4r4_9_0" index="0" speed="6.51" length="9.03" shape="867.80,870.20 870.25,869.85 872.00,868.80 873.05,867.05 873.40,864.60"/>
    </edge>
    <edge id=":c4r4_10" function="internal">
        <lane id=":c4r4_10_0" index="0" speed="20.00" length="14.40" shape="867.80,870.20 882.20,870.20"/>
    </edge>
    <edge id=":c4r4_11" function="internal">
        <lane id=":c4r4_11_0" index="0" speed="8.67" length="8.16" shape="867.80,873.40 871.65,874.15 874.40,876.40 874.68,877.03"/>
    </edge>
    <edge id=":c4r4_15" function="internal">
        <lane id=":c4r4_15_0" index="0" speed="8.67" length="8.69" shape="874.68,877.03 876.05,880.15 876.60,885.40"/>
    </edge>

    <edge id="c0r0-c0r1" from="c0r0" to="c0r1" priority="-1">
        <lane id="c0r0-c0r1_0" index="0" speed="11.00" length="179.20" shape="76.60,85.40 76.60,264.60"/>
    </edge>
    <edge id="c0r0-c1r0" from="c0r0" to="c1r0" priority="-1">
        <lane id="c0r0-c1r0_0" index="0" speed="20.00" length="185.60" shape="82.20,70.20 267.80,70.20"/>
        <lane id="c0r0-c1r0_1" index="1" speed="20.00" length="185.60" shape="82.20,73.40 267.80,73.40"/>
    </edge>
    <edge id="c0r0-south0" from="c0r0" to="south0" priority="-1">
        <lane id="c0r0-south0_0" index="0" speed="11.00" length="64.60" shape="73.40,64.60 73.40,0.00"/>
    </edge>
    <edge id="c0r0-west0" from="c0r0" to="west0" priority="-1">
        <lane id="c0r0-west0_0" index="0" speed="20.00" length="67.80" shape="67.80,79.80 0.00,79.80"/>
        <lane id="c0r0-west0_1" index="1" speed="20.00" length="67.80" shape="67.80,76.60 0.00,76.60"/>
    </edge>
    <edge id="c0r1-c0r0" from="c0r1" to="c0r0" priority="-1">
        <lane id="c0r1-c0r0_0" index="0" speed="11.00" length="179.20" shape="73.40,264.60 73.40,85.40"/>
    </edge>
    <edge id="c0r1-c0r2" from="c0r1" to="c0r2" priority="-1">
        <lane id="c0r1-c0r2_0" index="0" speed="11.00" length="179.20" shape="76.60,285.40 76.60,464.60"/>
    </edge>
    <edge id="c0r1-c1r1" from="c0r1" to="c1r1" priority="-1">
        <lane id="c0r1-c1r1_0" index="0" speed="20.00" length="185.60" shape="82.20,270.20 267.80,270.20"/>
        <lane id="c0r1-c1r1_1" index="1" speed="20.00" length="185.60" shape="82.20,273.40 267.80,273.40"/>
    </edge>
    <edge id="c0r1-west1" from="c0r1" to="west1" priority="-1">
        <lane id="c0r1-west1_0" index="0" speed="20.00" length="67.80" shape="67.80,279.80 0.00,279.80"/>
        <lane id="c0r1-west1_1" index="1" speed="20.00" length="67.80" shape="67.80,276.60 0.00,276.60"/>
    </edge>
    <edge id="c0r2-c0r1" from="c0r2" to="c0r1" priority="-1">
        <lane id="c0r2-c0r1_0" index="0" speed="11.00" length="179.20" shape="73.40,464.60 73.40,285.40"/>
    </edge>
    <edge id="c0r2-c0r3" from="c0r2" to="c0r3" priority="-1">
        <lane id="c0r2-c0r3_0" index="0" speed="11.00" length="179.20" shape="76.60,485.40 76.60,664.60"/>
    </edge>
    <edge id="c0r2-c1r2" from="c0r2" to="c1r2" priority="-1">
        <lane id="c0r2-c1r2_0" index="0" speed="20.00" length="185.60" shape="82.20,470.20 267.80,470.20"/>
        <lane id="c0r2-c1r2_1" index="1" speed="20.00" length="185.60" shape="82.20,473.40 267.80,473.40"/>
    </edge>
    <edge id="c0r2-west2" from="c0r2" to="west2" priority="-1">
        <lane id="c0r2-west2_0" index="0" speed="20.00" length="67.80" shape="67.80,479.80 0.00,479.80"/>
        <lane id="c0r2-west2_1" index="1" speed="20.00" length="67.80" shape="67.80,476.60 0.00,476.60"/>
    </edge>
    <edge id="c0r3-c0r2" from="c0r3" to="c0r2" priority="-1">
        <lane id="c0r3-c0r2_0" index="0" speed="11.00" length="179.20" shape="73.40,664.60 73.40,485.40"/>
    </edge>
    <edge id="c0r3-c0r4" from="c0r3" to="c0r4" priority="-1">
        <lane id="c0r3-c0r4_0" index="0" speed="11.00" length="179.20" shape="76.60,685.40 76.60,864.60"/>
    </edge>
    <edge id="c0r3-c1r3" from="c0r3" to="c1r3" priority="-1">
        <lane id="c0r3-c1r3_0" index="0" speed="20.00" length="185.60" shape="82.20,670.20 267.80,670.20"/>
        <lane id="c0r3-c1r3_1" index="1" speed="20.00" length="185.60" shape="82.20,673.40 267.80,673.40"/>
    </edge>
    <edge id="c0r3-west3" from="c0r3" to="west3" priority="-1">
        <lane id="c0r3-west3_0" index="0" speed="20.00" length="67.80" shape="67.80,679.80 0.00,679.80"/>
        <lane id="c0r3-west3_1" index="1" speed="20.00" length="67.80" shape="67.80,676.60 0.00,676.60"/>
    </edge>
    <edge id="c0r4-c0r3" from="c0r4" to="c0r3" priority="-1">
        <lane id="c0r4-c0r3_0" index="0" speed="11.00" length="179.20" shape="73.40,864.60 73.40,685.40"/>
    </edge>
    <edge id="c0r4-c1r4" from="c0r4" to="c1r4" priority="-1">
        <lane id="c0r4-c1r4_0" index="0" speed="20.00" length="185.60" shape="82.20,870.20 267.80,870.20"/>
        <lane id="c0r4-c1r4_1" index="1" speed="20.00" length="185.60" shape="82.20,873.40 267.80,873.40"/>
    </edge>
    <edge id="c0r4-north0" from="c0r4" to="north0" priority="-1">
        <lane id="c0r4-north0_0" index="0" speed="11.00" length="64.60" shape="76.60,885.40 76.60,950.00"/>
    </edge>
    <edge id="c0r4-west4" from="c0r4" to="west4" priority="-1">
        <lane id="c0r4-west4_0" index="0" speed="20.00" length="67.80" shape="67.80,879.80 0.00,879.80"/>
        <lane id="c0r4-west4_1" index="1" speed="20.00" length="67.80" shape="67.80,876.60 0.00,876.60"/>
    </edge>
    <edge id="c1r0-c0r0" from="c1r0" to="c0r0" priority="-1">
        <lane id="c1r0-c0r0_0" index="0" speed="20.00" length="185.60" shape="267.80,79.80 82.20,79.80"/>
        <lane id="c1r0-c0r0_1" index="1" speed="20.00" length="185.60" shape="267.80,76.60 82.20,76.60"/>
    </edge>
    <edge id="c1r0-c1r1" from="c1r0" to="c1r1" priority="-1">
        <lane id="c1r0-c1r1_0" index="0" speed="11.00" length="179.20" shape="276.60,85.40 276.60,264.60"/>
    </edge>
    <edge id="c1r0-c2r0" from="c1r0" to="c2r0" priority="-1">
        <lane id="c1r0-c2r0_0" index="0" speed="20.00" length="185.60" shape="282.20,70.20 467.80,70.20"/>
        <lane id="c1r0-c2r0_1" index="1" speed="20.00" length="185.60" shape="282.20,73.40 467.80,73.40"/>
    </edge>
    <edge id="c1r0-south1" from="c1r0" to="south1" priority="-1">
        <lane id="c1r0-south1_0" index="0" speed="11.00" length="64.60" shape="273.40,64.60 273.40,0.00"/>
    </edge>
    <edge id="c1r1-c0r1" from="c1r1" to="c0r1" priority="-1">
        <lane id="c1r1-c0r1_0" index="0" speed="20.00" length="185.60" shape="267.80,279.80 82.20,279.80"/>
        <lane id="c1r1-c0r1_1" index="1" speed="20.00" length="185.60" shape="267.80,276.60 82.20,276.60"/>
    </edge>
    <edge id="c1r1-c1r0" from="c1r1" to="c1r0" priority="-1">
        <lane id="c1r1-c1r0_0" index="0" speed="11.00" length="179.20" shape="273.40,264.60 273.40,85.40"/>
    </edge>
    <edge id="c1r1-c1r2" from="c1r1" to="c1r2" priority="-1">
        <lane id="c1r1-c1r2_0" index="0" speed="11.00" length="179.20" shape="276.60,285.40 276.60,464.60"/>
    </edge>
    <edge id="c1r1-c2r1" from="c1r1" to="c2r1" priority="-1">
        <lane id="c1r1-c2r1_0" index="0" speed="20.00" length="185.60" shape="282.20,270.20 467.80,270.20"/>
        <lane id="c1r1-c2r1_1" index="1" speed="20.00" length="185.60" shape="282.20,273.40 467.80,273.40"/>
    </edge>
    <edge id="c1r2-c0r2" from="c1r2" to="c0r2" priority="-1">
        <lane id="c1r2-c0r2_0" index="0" speed="20.00" length="185.60" shape="267.80,479.80 82.20,479.80"/>
        <lane id="c1r2-c0r2_1" index="1" speed="20.00" length="185.60" shape="267.80,476.60 82.20,476.60"/>
    </edge>
    <edge id="c1r2-c1r1" from="c1r2" to="c1r1" priority="-1">
        <lane id="c1r2-c1r1_0" index="0" speed="11.00" length="179.20" shape="273.40,464.60 273.40,285.40"/>
    </edge>
    <edge id="c1r2-c1r3" from="c1r2" to="c1r3" priority="-1">
        <lane id="c1r2-c1r3_0" index="0" speed="11.00" length="179.20" shape="276.60,485.40 276.60,664.60"/>
    </edge>
    <edge id="c1r2-c2r2" from="c1r2" to="c2r2" priority="-1">
        <lane id="c1r2-c2r2_0" index="0" speed="20.00" length="185.60" shape="282.20,470.20 467.80,470.20"/>
        <lane id="c1r2-c2r2_1" index="1" speed="20.00" length="185.60" shape="282.20,473.40 467.80,473.40"/>
    </edge>
    <edge id="c1r3-c0r3" from="c1r3" to="c0r3" priority="-1">
        <lane id="c1r3-c0r3_0" index="0" speed="20.00" length="185.60" shape="267.80,679.80 82.20,679.80"/>
        <lane id="c1r3-c0r3_1" index="1" speed="20.00" length="185.60" shape="267.80,676.60 82.20,676.60"/>
    </edge>
    <edge id="c1r3-c1r2" from="c1r3" to="c1r2" priority="-1">
        <lane id="c1r3-c1r2_0" index="0" speed="11.00" length="179.20" shape="273.40,664.60 273.40,485.40"/>
    </edge>
    <edge id="c1r3-c1r4" from="c1r3" to="c1r4" priority="-1">
        <lane id="c1r3-c1r4_0" index="0" speed="11.00" length="179.20" shape="276.60,685.40 276.60,864.60"/>
    </edge>
    <edge id="c1r3-c2r3" from="c1r3" to="c2r3" priority="-1">
        <lane id="c1r3-c2r3_0" index="0" speed="20.00" length="185.60" shape="282.20,670.20 467.80,670.20"/>
        <lane id="c1r3-c2r3_1" index="1" speed="20.00" length="185.60" shape="282.20,673.40 467.80,673.40"/>
    </edge>
    <edge id="c1r4-c0r4" from="c1r4" to="c0r4" priority="-1">
        <lane id="c1r4-c0r4_0" index="0" speed="20.00" length="185.60" shape="267.80,879.80 82.20,879.80"/>
        <lane id="c1r4-c0r4_1" index="1" speed="20.00" length="185.60" shape="267.80,876.60 82.20,876.60"/>
    </edge>
    <edge id="c1r4-c1r3" from="c1r4" to="c1r3" priority="-1">
        <lane id="c1r4-c1r3_0" index="0" speed="11.00" length="179.20" shape="273.40,864.60 273.40,685.40"/>
    </edge>
    <edge id="c1r4-c2r4" from="c1r4" to="c2r4" priority="-1">
        <lane id="c1r4-c2r4_0" index="0" speed="20.00" length="185.60" shape="282.20,870.20 467.80,870.20"/>
        <lane id="c1r4-c2r4_1" index="1" speed="20.00" length="185.60" shape="282.20,873.40 467.80,873.40"/>
    </edge>
    <edge id="c1r4-north1" from="c1r4" to="north1" priority="-1">
        <lane id="c1r4-north1_0" index="0" speed="11.00" length="64.60" shape="276.60,885.40 276.60,950.00"/>
    </edge>
    <edge id="c2r0-c1r0" from="c2r0" to="c1r0" priority="-1">
        <lane id="c2r0-c1r0_0" index="0" speed="20.00" length="185.60" shape="467.80,79.80 282.20,79.80"/>
        <lane id="c2r0-c1r0_1" index="1" speed="20.00" length="185.60" shape="467.80,76.60 282.20,76.60"/>
    </edge>
    <edge id="c2r0-c2r1" from="c2r0" to="c2r1" priority="-1">
        <lane id="c2r0-c2r1_0" index="0" speed="11.00" length="179.20" shape="476.60,85.40 476.60,264.60"/>
    </edge>
    <edge id="c2r0-c3r0" from="c2r0" to="c3r0" priority="-1">
        <lane id="c2r0-c3r0_0" index="0" speed="20.00" length="185.60" shape="482.20,70.20 667.80,70.20"/>
        <lane id="c2r0-c3r0_1" index="1" speed="20.00" length="185.60" shape="482.20,73.40 667.80,73.40"/>
    </edge>
    <edge id="c2r0-south2" from="c2r0" to="south2" priority="-1">
        <lane id="c2r0-south2_0" index="0" speed="11.00" length="64.60" shape="473.40,64.60 473.40,0.00"/>
    </edge>
    <edge id="c2r1-c1r1" from="c2r1" to="c1r1" priority="-1">
        <lane id="c2r1-c1r1_0" index="0" speed="20.00" length="185.60" shape="467.80,279.80 282.20,279.80"/>
        <lane id="c2r1-c1r1_1" index="1" speed="20.00" length="185.60" shape="467.80,276.60 282.20,276.60"/>
    </edge>
    <edge id="c2r1-c2r0" from="c2r1" to="c2r0" priority="-1">
        <lane id="c2r1-c2r0_0" index="0" speed="11.00" length="179.20" shape="473.40,264.60 473.40,85.40"/>
    </edge>
    <edge id="c2r1-c2r2" from="c2r1" to="c2r2" priority="-1">
        <lane id="c2r1-c2r2_0" index="0" speed="11.00" length="179.20" shape="476.60,285.40 476.60,464.60"/>
    </edge>
    <edge id="c2r1-c3r1" from="c2r1" to="c3r1" priority="-1">
        <lane id="c2r1-c3r1_0" index="0" speed="20.00" length="185.60" shape="482.20,270.20 667.80,270.20"/>
        <lane id="c2r1-c3r1_1" index="1" speed="20.00" length="185.60" shape="482.20,273.40 667.80,273.40"/>
    </edge>
    <edge id="c2r2-c1r2" from="c2r2" to="c1r2" priority="-1">
        <lane id="c2r2-c1r2_0" index="0" speed="20.00" length="185.60" shape="467.80,479.80 282.20,479.80"/>
        <lane id="c2r2-c1r2_1" index="1" speed="20.00" length="185.60" shape="467.80,476.60 282.20,476.60"/>
    </edge>
    <edge id="c2r2-c2r1" from="c2r2" to="c2r1" priority="-1">
        <lane id="c2r2-c2r1_0" index="0" speed="11.00" length="179.20" shape="473.40,464.60 473.40,285.40"/>
    </edge>
    <edge id="c2r2-c2r3" from="c2r2" to="c2r3" priority="-1">
        <lane id="c2r2-c2r3_0" index="0" speed="11.00" length="179.20" shape="476.60,485.40 476.60,664.60"/>
    </edge>
    <edge id="c2r2-c3r2" from="c2r2" to="c3r2" priority="-1">
        <lane id="c2r2-c3r2_0" index="0" speed="20.00" length="185.60" shape="482.20,470.20 667.80,470.20"/>
        <lane id="c2r2-c3r2_1" index="1" speed="20.00" length="185.60" shape="482.20,473.40 667.80,473.40"/>
    </edge>
    <edge id="c2r3-c1r3" from="c2r3" to="c1r3" priority="-1">
        <lane id="c2r3-c1r3_0" index="0" speed="20.00" length="185.60" shape="467.80,679.80 282.20,679.80"/>
        <lane id="c2r3-c1r3_1" index="1" speed="20.00" length="185.60" shape="467.80,676.60 282.20,676.60"/>
    </edge>
    <edge id="c2r3-c2r2" from="c2r3" to="c2r2" priority="-1">
        <lane id="c2r3-c2r2_0" index="0" speed="11.00" length="179.20" shape="473.40,664.60 473.40,485.40"/>
    </edge>
    <edge id="c2r3-c2r4" from="c2r3" to="c2r4" priority="-1">
        <lane id="c2r3-c2r4_0" index="0" speed="11.00" length="179.20" shape="476.60,685.40 476.60,864.60"/>
    </edge>
    <edge id="c2r3-c3r3" from="c2r3" to="c3r3" priority="-1">
        <lane id="c2r3-c3r3_0" index="0" speed="20.00" length="185.60" shape="482.20,670.20 667.80,670.20"/>
        <lane id="c2r3-c3r3_1" index="1" speed="20.00" length="185.60" shape="482.20,673.40 667.80,673.40"/>
    </edge>
    <edge id="c2r4-c1r4" from="c2r4" to="c1r4" priority="-1">
        <lane id="c2r4-c1r4_0" index="0" speed="20.00" length="185.60" shape="467.80,879.80 282.20,879.80"/>
        <lane id="c2r4-c1r4_1" index="1" speed="20.00" length="185.60" shape="467.80,876.60 282.20,876.60"/>
    </edge>
    <edge id="c2r4-c2r3" from="c2r4" to="c2r3" priority="-1">
        <lane id="c2r4-c2r3_0" index="0" speed="11.00" length="179.20" shape="473.40,864.60 473.40,685.40"/>
    </edge>
    <edge id="c2r4-c3r4" from="c2r4" to="c3r4" priority="-1">
        <lane id="c2r4-c3r4_0" index="0" speed="20.00" length="185.60" shape="482.20,870.20 667.80,870.20"/>
        <lane id="c2r4-c3r4_1" index="1" speed="20.00" length="185.60" shape="482.20,873.40 667.80,873.40"/>
    </edge>
    <edge id="c2r4-north2" from="c2r4" to="north2" priority="-1">
        <lane id="c2r4-north2_0" index="0" speed="11.00" length="64.60" shape="476.60,885.40 476.60,950.00"/>
    </edge>
    <edge id="c3r0-c2r0" from="c3r0" to="c2r0" priority="-1">
        <lane id="c3r0-c2r0_0" index="0" speed="20.00" length="185.60" shape="667.80,79.80 482.20,79.80"/>
        <lane id="c3r0-c2r0_1" index="1" speed="20.00" length="185.60" shape="667.80,76.60 482.20,76.60"/>
    </edge>
    <edge id="c3r0-c3r1" from="c3r0" to="c3r1" priority="-1">
        <lane id="c3r0-c3r1_0" index="0" speed="11.00" length="179.20" shape="676.60,85.40 676.60,264.60"/>
    </edge>
    <edge id="c3r0-c4r0" from="c3r0" to="c4r0" priority="-1">
        <lane id="c3r0-c4r0_0" index="0" speed="20.00" length="185.60" shape="682.20,70.20 867.80,70.20"/>
        <lane id="c3r0-c4r0_1" index="1" speed="20.00" length="185.60" shape="682.20,73.40 867.80,73.40"/>
    </edge>
    <edge id="c3r0-south3" from="c3r0" to="south3" priority="-1">
        <lane id="c3r0-south3_0" index="0" speed="11.00" length="64.60" shape="673.40,64.60 673.40,0.00"/>
    </edge>
    <edge id="c3r1-c2r1" from="c3r1" to="c2r1" priority="-1">
        <lane id="c3r1-c2r1_0" index="0" speed="20.00" length="185.60" shape="667.80,279.80 482.20,279.80"/>
        <lane id="c3r1-c2r1_1" index="1" speed="20.00" length="185.60" shape="667.80,276.60 482.20,276.60"/>
    </edge>
    <edge id="c3r1-c3r0" from="c3r1" to="c3r0" priority="-1">
        <lane id="c3r1-c3r0_0" index="0" speed="11.00" length="179.20" shape="673.40,264.60 673.40,85.40"/>
    </edge>
    <edge id="c3r1-c3r2" from="c3r1" to="c3r2" priority="-1">
        <lane id="c3r1-c3r2_0" index="0" speed="11.00" length="179.20" shape="676.60,285.40 676.60,464.60"/>
    </edge>
    <edge id="c3r1-c4r1" from="c3r1" to="c4r1" priority="-1">
        <lane id="c3r1-c4r1_0" index="0" speed="20.00" length="185.60" shape="682.20,270.20 867.80,270.20"/>
        <lane id="c3r1-c4r1_1" index="1" speed="20.00" length="185.60" shape="682.20,273.40 867.80,273.40"/>
    </edge>
    <edge id="c3r2-c2r2" from="c3r2" to="c2r2" priority="-1">
        <lane id="c3r2-c2r2_0" index="0" speed="20.00" length="185.60" shape="667.80,479.80 482.20,479.80"/>
        <lane id="c3r2-c2r2_1" index="1" speed="20.00" length="185.60" shape="667.80,476.60 482.20,476.60"/>
    </edge>
    <edge id="c3r2-c3r1" from="c3r2" to="c3r1" priority="-1">
        <lane id="c3r2-c3r1_0" index="0" speed="11.00" length="179.20" shape="673.40,464.60 673.40,285.40"/>
    </edge>
    <edge id="c3r2-c3r3" from="c3r2" to="c3r3" priority="-1">
        <lane id="c3r2-c3r3_0" index="0" speed="11.00" length="179.20" shape="676.60,485.40 676.60,664.60"/>
    </edge>
    <edge id="c3r2-c4r2" from="c3r2" to="c4r2" priority="-1">
        <lane id="c3r2-c4r2_0" index="0" speed="20.00" length="185.60" shape="682.20,470.20 867.80,470.20"/>
        <lane id="c3r2-c4r2_1" index="1" speed="20.00" length="185.60" shape="682.20,473.40 867.80,473.40"/>
    </edge>
    <edge id="c3r3-c2r3" from="c3r3" to="c2r3" priority="-1">
        <lane id="c3r3-c2r3_0" index="0" speed="20.00" length="185.60" shape="667.80,679.80 482.20,679.80"/>
        <lane id="c3r3-c2r3_1" index="1" speed="20.00" length="185.60" shape="667.80,676.60 482.20,676.60"/>
    </edge>
    <edge id="c3r3-c3r2" from="c3r3" to="c3r2" priority="-1">
        <lane id="c3r3-c3r2_0" index="0" speed="11.00" length="179.20" shape="673.40,664.60 673.40,485.40"/>
    </edge>
    <edge id="c3r3-c3r4" from="c3r3" to="c3r4" priority="-1">
        <lane id="c3r3-c3r4_0" index="0" speed="11.00" length="179.20" shape="676.60,685.40 676.60,864.60"/>
    </edge>
    <edge id="c3r3-c4r3" from="c3r3" to="c4r3" priority="-1">
        <lane id="c3r3-c4r3_0" index="0" speed="20.00" length="185.60" shape="682.20,670.20 867.80,670.20"/>
        <lane id="c3r3-c4r3_1" index="1" speed="20.00" length="185.60" shape="682.20,673.40 867.80,673.40"/>
    </edge>
    <edge id="c3r4-c2r4" from="c3r4" to="c2r4" priority="-1">
        <lane id="c3r4-c2r4_0" index="0" speed="20.00" length="185.60" shape="667.80,879.80 482.20,879.80"/>
        <lane id="c3r4-c2r4_1" index="1" speed="20.00" length="185.60" shape="667.80,876.60 482.20,876.60"/>
    </edge>
    <edge id="c3r4-c3r3" from="c3r4" to="c3r3" priority="-1">
        <lane id="c3r4-c3r3_0" index="0" speed="11.00" length="179.20" shape="673.40,864.60 673.40,685.40"/>
    </edge>
    <edge id="c3r4-c4r4" from="c3r4" to="c4r4" priority="-1">
        <lane id="c3r4-c4r4_0" index="0" speed="20.00" length="185.60" shape="682.20,870.20 867.80,870.20"/>
        <lane id="c3r4-c4r4_1" index="1" speed="20.00" length="185.60" shape="682.20,873.40 867.80,873.40"/>
    </edge>
    <edge id="c3r4-north3" from="c3r4" to="north3" priority="-1">
        <lane id="c3r4-north3_0" index="0" speed="11.00" length="64.60" shape="676.60,885.40 676.60,950.00"/>
    </edge>
    <edge id="c4r0-c3r0" from="c4r0" to="c3r0" priority="-1">
        <lane id="c4r0-c3r0_0" index="0" speed="20.00" length="185.60" shape="867.80,79.80 682.20,79.80"/>
        <lane id="c4r0-c3r0_1" index="1" speed="20.00" length="185.60" shape="867.80,76.60 682.20,76.60"/>
    </edge>
    <edge id="c4r0-c4r1" from="c4r0" to="c4r1" priority="-1">
        <lane id="c4r0-c4r1_0" index="0" speed="11.00" length="179.20" shape="876.60,85.40 876.60,264.60"/>
    </edge>
    <edge id="c4r0-east0" from="c4r0" to="east0" priority="-1">
        <lane id="c4r0-east0_0" index="0" speed="20.00" length="67.80" shape="882.20,70.20 950.00,70.20"/>
        <lane id="c4r0-east0_1" index="1" speed="20.00" length="67.80" shape="882.20,73.40 950.00,73.40"/>
    </edge>
    <edge id="c4r0-south4" from="c4r0" to="south4" priority="-1">
        <lane id="c4r0-south4_0" index="0" speed="11.00" length="64.60" shape="873.40,64.60 873.40,0.00"/>
    </edge>
    <edge id="c4r1-c3r1" from="c4r1" to="c3r1" priority="-1">
        <lane id="c4r1-c3r1_0" index="0" speed="20.00" length="185.60" shape="867.80,279.80 682.20,279.80"/>
        <lane id="c4r1-c3r1_1" index="1" speed="20.00" length="185.60" shape="867.80,276.60 682.20,276.60"/>
    </edge>
    <edge id="c4r1-c4r0" from="c4r1" to="c4r0" priority="-1">
        <lane id="c4r1-c4r0_0" index="0" speed="11.00" length="179.20" shape="873.40,264.60 873.40,85.40"/>
    </edge>
    <edge id="c4r1-c4r2" from="c4r1" to="c4r2" priority="-1">
        <lane id="c4r1-c4r2_0" index="0" speed="11.00" length="179.20" shape="876.60,285.40 876.60,464.60"/>
    </edge>
    <edge id="c4r1-east1" from="c4r1" to="east1" priority="-1">
        <lane id="c4r1-east1_0" index="0" speed="20.00" length="67.80" shape="882.20,270.20 950.00,270.20"/>
        <lane id="c4r1-east1_1" index="1" speed="20.00" length="67.80" shape="882.20,273.40 950.00,273.40"/>
    </edge>
    <edge id="c4r2-c3r2" from="c4r2" to="c3r2" priority="-1">
        <lane id="c4r2-c3r2_0" index="0" speed="20.00" length="185.60" shape="867.80,479.80 682.20,479.80"/>
        <lane id="c4r2-c3r2_1" index="1" speed="20.00" length="185.60" shape="867.80,476.60 682.20,476.60"/>
    </edge>
    <edge id="c4r2-c4r1" from="c4r2" to="c4r1" priority="-1">
        <lane id="c4r2-c4r1_0" index="0" speed="11.00" length="179.20" shape="873.40,464.60 873.40,285.40"/>
    </edge>
    <edge id="c4r2-c4r3" from="c4r2" to="c4r3" priority="-1">
        <lane id="c4r2-c4r3_0" index="0" speed="11.00" length="179.20" shape="876.60,485.40 876.60,664.60"/>
    </edge>
    <edge id="c4r2-east2" from="c4r2" to="east2" priority="-1">
        <lane id="c4r2-east2_0" index="0" speed="20.00" length="67.80" shape="882.20,470.20 950.00,470.20"/>
        <lane id="c4r2-east2_1" index="1" speed="20.00" length="67.80" shape="882.20,473.40 950.00,473.40"/>
    </edge>
    <edge id="c4r3-c3r3" from="c4r3" to="c3r3" priority="-1">
        <lane id="c4r3-c3r3_0" index="0" speed="20.00" length="185.60" shape="867.80,679.80 682.20,679.80"/>
        <lane id="c4r3-c3r3_1" index="1" speed="20.00" length="185.60" shape="867.80,676.60 682.20,676.60"/>
    </edge>
    <edge id="c4r3-c4r2" from="c4r3" to="c4r2" priority="-1">
        <lane id="c4r3-c4r2_0" index="0" speed="11.00" length="179.20" shape="873.40,664.60 873.40,485.40"/>
    </edge>
    <edge id="c4r3-c4r4" from="c4r3" to="c4r4" priority="-1">
        <lane id="c4r3-c4r4_0" index="0" speed="11.00" length="179.20" shape="876.60,685.40 876.60,864.60"/>
    </edge>
    <edge id="c4r3-east3" from="c4r3" to="east3" priority="-1">
        <lane id="c4r3-east3_0" index="0" speed="20.00" length="67.80" shape="882.20,670.20 950.00,670.20"/>
        <lane id="c4r3-east3_1" index="1" speed="20.00" length="67.80" shape="882.20,673.40 950.00,673.40"/>
    </edge>
    <edge id="c4r4-c3r4" from="c4r4" to="c3r4" priority="-1">
        <lane id="c4r4-c3r4_0" index="0" speed="20.00" length="185.60" shape="867.80,879.80 682.20,879.80"/>
        <lane id="c4r4-c3r4_1" index="1" speed="20.00" length="185.60" shape="867.80,876.60 682.20,876.60"/>
    </edge>
    <edge id="c4r4-c4r3" from="c4r4" to="c4r3" priority="-1">
        <lane id="c4r4-c4r3_0" index="0" speed="11.00" length="179.20" shape="873.40,864.60 873.40,685.40"/>
    </edge>
    <edge id="c4r4-east4" from="c4r4" to="east4" priority="-1">
        <lane id="c4r4-east4_0" index="0" speed="20.00" length="67.80" shape="882.20,870.20 950.00,870.20"/>
        <lane id="c4r4-east4_1" index="1" speed="20.00" length="67.80" shape="882.20,873.40 950.00,873.40"/>
    </edge>
    <edge id="c4r4-north4" from="c4r4" to="north4" priority="-1">
        <lane id="c4r4-north4_0" index="0" speed="11.00" length="64.60" shape="876.60,885.40 876.60,950.00"/>
    </edge>
    <edge id="east0-c4r0" from="east0" to="c4r0" priority="-1">
        <lane id="east0-c4r0_0" index="0" speed="20.00" length="67.80" shape="950.00,79.80 882.20,79.80"/>
        <lane id="east0-c4r0_1" index="1" speed="20.00" length="67.80" shape="950.00,76.60 882.20,76.60"/>
    </edge>
    <edge id="east1-c4r1" from="east1" to="c4r1" priority="-1">
        <lane id="east1-c4r1_0" index="0" speed="20.00" length="67.80" shape="950.00,279.80 882.20,279.80"/>
        <lane id="east1-c4r1_1" index="1" speed="20.00" length="67.80" shape="950.00,276.60 882.20,276.60"/>
    </edge>
    <edge id="east2-c4r2" from="east2" to="c4r2" priority="-1">
        <lane id="east2-c4r2_0" index="0" speed="20.00" length="67.80" shape="950.00,479.80 882.20,479.80"/>
        <lane id="east2-c4r2_1" index="1" speed="20.00" length="67.80" shape="950.00,476.60 882.20,476.60"/>
    </edge>
    <edge id="east3-c4r3" from="east3" to="c4r3" priority="-1">
        <lane id="east3-c4r3_0" index="0" speed="20.00" length="67.80" shape="950.00,679.80 882.20,679.80"/>
        <lane id="east3-c4r3_1" index="1" speed="20.00" length="67.80" shape="950.00,676.60 882.20,676.60"/>
    </edge>
    <edge id="east4-c4r4" from="east4" to="c4r4" priority="-1">
        <lane id="east4-c4r4_0" index="0" speed="20.00" length="67.80" shape="950.00,879.80 882.20,879.80"/>
        <lane id="east4-c4r4_1" index="1" speed="20.00" length="67.80" shape="950.00,876.60 882.20,876.60"/>
    </edge>
    <edge id="north0-c0r4" from="north0" to="c0r4" priority="-1">
        <lane id="north0-c0r4_0" index="0" speed="11.00" length="64.60" shape="73.40,950.00 73.40,885.40"/>
    </edge>
    <edge id="north1-c1r4" from="north1" to="c1r4" priority="-1">
        <lane id="north1-c1r4_0" index="0" speed="11.00" length="64.60" shape="273.40,950.00 273.40,885.40"/>
    </edge>
    <edge id="north2-c2r4" from="north2" to="c2r4" priority="-1">
        <lane id="north2-c2r4_0" index="0" speed="11.00" length="64.60" shape="473.40,950.00 473.40,885.40"/>
    </edge>
    <edge id="north3-c3r4" from="north3" to="c3r4" priority="-1">
        <lane id="north3-c3r4_0" index="0" speed="11.00" length="64.60" shape="673.40,950.00 673.40,885.40"/>
    </edge>
    <edge id="north4-c4r4" from="north4" to="c4r4" priority="-1">
        <lane id="north4-c4r4_0" index="0" speed="11.00" length="64.60" shape="873.40,950.00 873.40,885.40"/>
    </edge>
    <edge id="south0-c0r0" from="south0" to="c0r0" priority="-1">
        <lane id="south0-c0r0_0" index="0" speed="11.00" length="64.60" shape="76.60,0.00 76.60,64.60"/>
    </edge>
    <edge id="south1-c1r0" from="south1" to="c1r0" priority="-1">
        <lane id="south1-c1r0_0" index="0" speed="11.00" length="64.60" shape="276.60,0.00 276.60,64.60"/>
    </edge>
    <edge id="south2-c2r0" from="south2" to="c2r0" priority="-1">
        <lane id="south2-c2r0_0" index="0" speed="11.00" length="64.60" shape="476.60,0.00 476.60,64.60"/>
    </edge>
    <edge id="south3-c3r0" from="south3" to="c3r0" priority="-1">
        <lane id="south3-c3r0_0" index="0" speed="11.00" length="64.60" shape="676.60,0.00 676.60,64.60"/>
    </edge>
    <edge id="south4-c4r0" from="south4" to="c4r0" priority="-1">
        <lane id="south4-c4r0_0" index="0" speed="11.00" length="64.60" shape="876.60,0.00 876.60,64.60"/>
    </edge>
    <edge id="west0-c0r0" from="west0" to="c0r0" priority="-1">
        <lane id="west0-c0r0_0" index="0" speed="20.00" length="67.80" shape="0.00,70.20 67.80,70.20"/>
        <lane id="west0-c0r0_1" index="1" speed="20.00" length="67.80" shape="0.00,73.40 67.80,73.40"/>
    </edge>
    <edge id="west1-c0r1" from="west1" to="c0r1" priority="-1">
        <lane id="west1-c0r1_0" index="0" speed="20.00" length="67.80" shape="0.00,270.20 67.80,270.20"/>
        <lane id="west1-c0r1_1" index="1" speed="20.00" length="67.80" shape="0.00,273.40 67.80,273.40"/>
    </edge>
    <edge id="west2-c0r2" from="west2" to="c0r2" priority="-1">
        <lane id="west2-c0r2_0" index="0" speed="20.00" length="67.80" shape="0.00,470.20 67.80,470.20"/>
        <lane id="west2-c0r2_1" index="1" speed="20.00" length="67.80" shape="0.00,473.40 67.80,473.40"/>
    </edge>
    <edge id="west3-c0r3" from="west3" to="c0r3" priority="-1">
        <lane id="west3-c0r3_0" index="0" speed="20.00" length="67.80" shape="0.00,670.20 67.80,670.20"/>
        <lane id="west3-c0r3_1" index="1" speed="20.00" length="67.80" shape="0.00,673.40 67.80,673.40"/>
    </edge>
    <edge id="west4-c0r4" from="west4" to="c0r4" priority="-1">
        <lane id="west4-c0r4_0" index="0" speed="20.00" length="67.80" shape="0.00,870.20 67.80,870.20"/>
        <lane id="west4-c0r4_1" index="1" speed="20.00" length="67.80" shape="0.00,873.40 67.80,873.40"/>
    </edge>

    <tlLogic id="c0r0" type="static" programID="0" offset="0">
        <phase duration="35" state="rrrGGrrrrGGr"/>
        <phase duration="5"  state="rrryyrrrryyr"/>
        <phase duration="6"  state="rrrrrGrrrrrG"/>
        <phase duration="5"  state="rrrrryrrrrry"/>
        <phase duration="34" state="GGgrrrGGgrrr"/>
        <phase duration="5"  state="yyyrrryyyrrr"/>
    </tlLogic>
    <tlLogic id="c0r1" type="static" programID="0" offset="0">
        <phase duration="35" state="rrrGGrrrrGGr"/>
        <phase duration="5"  state="rrryyrrrryyr"/>
        <phase duration="6"  state="rrrrrGrrrrrG"/>
        <phase duration="5"  state="rrrrryrrrrry"/>
        <phase duration="34" state="GGgrrrGGgrrr"/>
        <phase duration="5"  state="yyyrrryyyrrr"/>
    </tlLogic>
    <tlLogic id="c0r2" type="static" programID="0" offset="0">
        <phase duration="35" state="rrrGGrrrrGGr"/>
        <phase duration="5"  state="rrryyrrrryyr"/>
        <phase duration="6"  state="rrrrrGrrrrrG"/>
        <phase duration="5"  state="rrrrryrrrrry"/>
        <phase duration="34" state="GGgrrrGGgrrr"/>
        <phase duration="5"  state="yyyrrryyyrrr"/>
    </tlLogic>
    <tlLogic id="c0r3" type="static" programID="0" offset="0">
        <phase duration="35" state="rrrGGrrrrGGr"/>
        <phase duration="5"  state="rrryyrrrryyr"/>
        <phase duration="6"  state="rrrrrGrrrrrG"/>
        <phase duration="5"  state="rrrrryrrrrry"/>
        <phase duration="34" state="GGgrrrGGgrrr"/>
        <phase duration="5"  state="yyyrrryyyrrr"/>
    </tlLogic>
    <tlLogic id="c0r4" type="static" programID="0" offset="0">
        <phase duration="35" state="rrrGGrrrrGGr"/>
        <phase duration="5"  state="rrryyrrrryyr"/>
        <phase duration="6"  state="rrrrrGrrrrrG"/>
        <phase duration="5"  state="rrrrryrrrrry"/>
        <phase duration="34" state="GGgrrrGGgrrr"/>
        <phase duration="5"  state="yyyrrryyyrrr"/>
    </tlLogic>
    <tlLogic id="c1r0" type="static" programID="0" offset="0">
        <phase duration="35" state="rrrGGrrrrGGr"/>
        <phase duration="5"  state="rrryyrrrryyr"/>
        <phase duration="6"  state="rrrrrGrrrrrG"/>
        <phase duration="5"  state="rrrrryrrrrry"/>
        <phase duration="34" state="GGgrrrGGgrrr"/>
        <phase duration="5"  state="yyyrrryyyrrr"/>
    </tlLogic>
    <tlLogic id="c1r1" type="static" programID="0" offset="0">
        <phase duration="35" state="rrrGGrrrrGGr"/>
        <phase duration="5"  state="rrryyrrrryyr"/>
        <phase duration="6"  state="rrrrrGrrrrrG"/>
        <phase duration="5"  state="rrrrryrrrrry"/>
        <phase duration="34" state="GGgrrrGGgrrr"/>
        <phase duration="5"  state="yyyrrryyyrrr"/>
    </tlLogic>
    <tlLogic id="c1r2" type="static" programID="0" offset="0">
        <phase duration="35" state="rrrGGrrrrGGr"/>
        <phase duration="5"  state="rrryyrrrryyr"/>
        <phase duration="6"  state="rrrrrGrrrrrG"/>
        <phase duration="5"  state="rrrrryrrrrry"/>
        <phase duration="34" state="GGgrrrGGgrrr"/>
        <phase duration="5"  state="yyyrrryyyrrr"/>
    </tlLogic>
    <tlLogic id="c1r3" type="static" programID="0" offset="0">
        <phase duration="35" state="rrrGGrrrrGGr"/>
        <phase duration="5"  state="rrryyrrrryyr"/>
        <phase duration="6"  state="rrrrrGrrrrrG"/>
        <phase duration="5"  state="rrrrryrrrrry"/>
        <phase duration="34" state="GGgrrrGGgrrr"/>
        <phase duration="5"  state="yyyrrryyyrrr"/>
    </tlLogic>
    <tlLogic id="c1r4" type="static" programID="0" offset="0">
        <phase duration="35" state="rrrGGrrrrGGr"/>
        <phase duration="5"  state="rrryyrrrryyr"/>
        <phase duration="6"  state="rrrrrGrrrrrG"/>
        <phase duration="5"  state="rrrrryrrrrry"/>
        <phase duration="34" state="GGgrrrGGgrrr"/>
        <phase duration="5"  state="yyyrrryyyrrr"/>
    </tlLogic>
    <tlLogic id="c2r0" type="static" programID="0" offset="0">
        <phase duration="35" state="rrrGGrrrrGGr"/>
        <phase duration="5"  state="rrryyrrrryyr"/>
        <phase duration="6"  state="rrrrrGrrrrrG"/>
        <phase duration="5"  state="rrrrryrrrrry"/>
        <phase duration="34" state="GGgrrrGGgrrr"/>
        <phase duration="5"  state="yyyrrryyyrrr"/>
    </tlLogic>
    <tlLogic id="c2r1" type="static" programID="0" offset="0">
        <phase duration="35" state="rrrGGrrrrGGr"/>
        <phase duration="5"  state="rrryyrrrryyr"/>
        <phase duration="6"  state="rrrrrGrrrrrG"/>
        <phase duration="5"  state="rrrrryrrrrry"/>
        <phase duration="34" state="GGgrrrGGgrrr"/>
        <phase duration="5"  state="yyyrrryyyrrr"/>
    </tlLogic>
    <tlLogic id="c2r2" type="static" programID="0" offset="0">
        <phase duration="35" state="rrrGGrrrrGGr"/>
        <phase duration="5"  state="rrryyrrrryyr"/>
        <phase duration="6"  state="rrrrrGrrrrrG"/>
        <phase duration="5"  state="rrrrryrrrrry"/>
        <phase duration="34" state="GGgrrrGGgrrr"/>
        <phase duration="5"  state="yyyrrryyyrrr"/>
    </tlLogic>
    <tlLogic id="c2r3" type="static" programID="0" offset="0">
        <phase duration="35" state="rrrGGrrrrGGr"/>
        <phase duration="5"  state="rrryyrrrryyr"/>
        <phase duration="6"  state="rrrrrGrrrrrG"/>
        <phase duration="5"  state="rrrrryrrrrry"/>
        <phase duration="34" state="GGgrrrGGgrrr"/>
        <phase duration="5"  state="yyyrrryyyrrr"/>
    </tlLogic>
    <tlLogic id="c2r4" type="static" programID="0" offset="0">
        <phase duration="35" state="rrrGGrrrrGGr"/>
        <phase duration="5"  state="rrryyrrrryyr"/>
        <phase duration="6"  state="rrrrrGrrrrrG"/>
        <phase duration="5"  state="rrrrryrrrrry"/>
        <phase duration="34" state="GGgrrrGGgrrr"/>
        <phase duration="5"  state="yyyrrryyyrrr"/>
    </tlLogic>
    <tlLogic id="c3r0" type="static" programID="0" offset="0">
        <phase duration="35" state="rrrGGrrrrGGr"/>
        <phase duration="5"  state="rrryyrrrryyr"/>
        <phase duration="6"  state="rrrrrGrrrrrG"/>
        <phase duration="5"  state="rrrrryrrrrry"/>
        <phase duration="34" state="GGgrrrGGgrrr"/>
        <phase duration="5"  state="yyyrrryyyrrr"/>
    </tlLogic>
    <tlLogic id="c3r1" type="static" programID="0" offset="0">
        <phase duration="35" state="rrrGGrrrrGGr"/>
        <phase duration="5"  state="rrryyrrrryyr"/>
        <phase duration="6"  state="rrrrrGrrrrrG"/>
        <phase duration="5"  state="rrrrryrrrrry"/>
        <phase duration="34" state="GGgrrrGGgrrr"/>
        <phase duration="5"  state="yyyrrryyyrrr"/>
    </tlLogic>
    <tlLogic id="c3r2" type="static" programID="0" offset="0">
        <phase duration="35" state="rrrGGrrrrGGr"/>
        <phase duration="5"  state="rrryyrrrryyr"/>
        <phase duration="6"  state="rrrrrGrrrrrG"/>
        <phase duration="5"  state="rrrrryrrrrry"/>
        <phase duration="34" state="GGgrrrGGgrrr"/>
        <phase duration="5"  state="yyyrrryyyrrr"/>
    </tlLogic>
    <tlLogic id="c3r3" type="static" programID="0" offset="0">
        <phase duration="35" state="rrrGGrrrrGGr"/>
        <phase duration="5"  state="rrryyrrrryyr"/>
        <phase duration="6"  state="rrrrrGrrrrrG"/>
        <phase duration="5"  state="rrrrryrrrrry"/>
        <phase duration="34" state="GGgrrrGGgrrr"/>
        <phase duration="5"  state="yyyrrryyyrrr"/>
    </tlLogic>
    <tlLogic id="c3r4" type="static" programID="0" offset="0">
        <phase duration="35" state="rrrGGrrrrGGr"/>
        <phase duration="5"  state="rrryyrrrryyr"/>
        <phase duration="6"  state="rrrrrGrrrrrG"/>
        <phase duration="5"  state="rrrrryrrrrry"/>
        <phase duration="34" state="GGgrrrGGgrrr"/>
        <phase duration="5"  state="yyyrrryyyrrr"/>
    </tlLogic>
    <tlLogic id="c4r0" type="static" programID="0" offset="0">
        <phase duration="35" state="rrrGGrrrrGGr"/>
        <phase duration="5"  state="rrryyrrrryyr"/>
        <phase duration="6"  state="rrrrrGrrrrrG"/>
        <phase duration="5"  state="rrrrryrrrrry"/>
        <phase duration="34" state="GGgrrrGGgrrr"/>
        <phase duration="5"  state="yyyrrryyyrrr"/>
    </tlLogic>
    <tlLogic id="c4r1" type="static" programID="0" offset="0">
        <phase duration="35" state="rrrGGrrrrGGr"/>
        <phase duration="5"  state="rrryyrrrryyr"/>
        <phase duration="6"  state="rrrrrGrrrrrG"/>
        <phase duration="5"  state="rrrrryrrrrry"/>
        <phase duration="34" state="GGgrrrGGgrrr"/>
        <phase duration="5"  state="yyyrrryyyrrr"/>
    </tlLogic>
    <tlLogic id="c4r2" type="static" programID="0" offset="0">
        <phase duration="35" state="rrrGGrrrrGGr"/>
        <phase duration="5"  state="rrryyrrrryyr"/>
        <phase duration="6"  state="rrrrrGrrrrrG"/>
        <phase duration="5"  state="rrrrryrrrrry"/>
        <phase duration="34" state="GGgrrrGGgrrr"/>
        <phase duration="5"  state="yyyrrryyyrrr"/>
    </tlLogic>
    <tlLogic id="c4r3" type="static" programID="0" offset="0">
        <phase duration="35" state="rrrGGrrrrGGr"/>
        <phase duration="5"  state="rrryyrrrryyr"/>
        <phase duration="6"  state="rrrrrGrrrrrG"/>
        <phase duration="5"  state="rrrrryrrrrry"/>
        <phase duration="34" state="GGgrrrGGgrrr"/>
        <phase duration="5"  state="yyyrrryyyrrr"/>
    </tlLogic>
    <tlLogic id="c4r4" type="static" programID="0" offset="0">
        <phase duration="35" state="rrrGGrrrrGGr"/>
        <phase duration="5"  state="rrryyrrrryyr"/>
        <phase duration="6"  state="rrrrrGrrrrrG"/>
        <phase duration="5"  state="rrrrryrrrrry"/>
        <phase duration="34" state="GGgrrrGGgrrr"/>
        <phase duration="5"  state="yyyrrryyyrrr"/>
    </tlLogic>

    <junction id="c0r0" type="traffic_light" x="75.00" y="75.00" incLanes="c0r1-c0r0_0 c1r0-c0r0_0 c1r0-c0r0_1 south0-c0r0_0 west0-c0r0_0 west0-c0r0_1" intLanes=":c0r0_0_0 :c0r0_1_0 :c0r0_12_0 :c0r0_3_0 :c0r0_4_0 :c0r0_13_0 :c0r0_6_0 :c0r0_7_0 :c0r0_14_0 :c0r0_9_0 :c0r0_10_0 :c0r0_15_0" shape="71.80,85.40 78.20,85.40 78.64,83.18 79.20,82.40 79.98,81.84 80.98,81.51 82.20,81.40 82.20,68.60 79.98,68.16 79.20,67.60 78.64,66.82 78.31,65.82 78.20,64.60 71.80,64.60 71.36,66.82 70.80,67.60 70.02,68.16 69.02,68.49 67.80,68.60 67.80,81.40 70.02,81.84 70.80,82.40 71.36,83.18 71.69,84.18">
        <request index="0"  response="000000010000" foes="000000010000" cont="0"/>
        <request index="1"  response="111000110000" foes="111100110000" cont="0"/>
        <request index="2"  response="100010110000" foes="100010110000" cont="1"/>
        <request index="3"  response="000000000000" foes="100010000000" cont="0"/>
        <request index="4"  response="000000000100" foes="100010000111" cont="0"/>
        <request index="5"  response="011100000100" foes="011110000110" cont="1"/>
        <request index="6"  response="010000000000" foes="010000000000" cont="0"/>
        <request index="7"  response="110000111000" foes="110000111100" cont="0"/>
        <request index="8"  response="110000100010" foes="110000100010" cont="1"/>
        <request index="9"  response="000000000000" foes="000000100010" cont="0"/>
        <request index="10" response="000100000000" foes="000111100010" cont="0"/>
        <request index="11" response="000100011100" foes="000110011110" cont="1"/>
    </junction>
    <junction id="c0r1" type="traffic_light" x="75.00" y="275.00" incLanes="c0r2-c0r1_0 c1r1-c0r1_0 c1r1-c0r1_1 c0r0-c0r1_0 west1-c0r1_0 west1-c0r1_1" intLanes=":c0r1_0_0 :c0r1_1_0 :c0r1_12_0 :c0r1_3_0 :c0r1_4_0 :c0r1_13_0 :c0r1_6_0 :c0r1_7_0 :c0r1_14_0 :c0r1_9_0 :c0r1_10_0 :c0r1_15_0" shape="71.80,285.40 78.20,285.40 78.64,283.18 79.20,282.40 79.98,281.84 80.98,281.51 82.20,281.40 82.20,268.60 79.98,268.16 79.20,267.60 78.64,266.82 78.31,265.82 78.20,264.60 71.80,264.60 71.36,266.82 70.80,267.60 70.02,268.16 69.02,268.49 67.80,268.60 67.80,281.40 70.02,281.84 70.80,282.40 71.36,283.18 71.69,284.18">
        <request index="0"  response="000000010000" foes="000000010000" cont="0"/>
        <request index="1"  response="111000110000" foes="111100110000" cont="0"/>
        <request index="2"  response="100010110000" foes="100010110000" cont="1"/>
        <request index="3"  response="000000000000" foes="100010000000" cont="0"/>
        <request index="4"  response="000000000100" foes="100010000111" cont="0"/>
        <request index="5"  response="011100000100" foes="011110000110" cont="1"/>
        <request index="6"  response="010000000000" foes="010000000000" cont="0"/>
        <request index="7"  response="110000111000" foes="110000111100" cont="0"/>
        <request index="8"  response="110000100010" foes="110000100010" cont="1"/>
        <request index="9"  response="000000000000" foes="000000100010" cont="0"/>
        <request index="10" response="000100000000" foes="000111100010" cont="0"/>
        <request index="11" response="000100011100" foes="000110011110" cont="1"/>
    </junction>
    <junction id="c0r2" type="traffic_light" x="75.00" y="475.00" incLanes="c0r3-c0r2_0 c1r2-c0r2_0 c1r2-c0r2_1 c0r1-c0r2_0 west2-c0r2_0 west2-c0r2_1" intLanes=":c0r2_0_0 :c0r2_1_0 :c0r2_12_0 :c0r2_3_0 :c0r2_4_0 :c0r2_13_0 :c0r2_6_0 :c0r2_7_0 :c0r2_14_0 :c0r2_9_0 :c0r2_10_0 :c0r2_15_0" shape="71.80,485.40 78.20,485.40 78.64,483.18 79.20,482.40 79.98,481.84 80.98,481.51 82.20,481.40 82.20,468.60 79.98,468.16 79.20,467.60 78.64,466.82 78.31,465.82 78.20,464.60 71.80,464.60 71.36,466.82 70.80,467.60 70.02,468.16 69.02,468.49 67.80,468.60 67.80,481.40 70.02,481.84 70.80,482.40 71.36,483.18 71.69,484.18">
        <request index="0"  response="000000010000" foes="000000010000" cont="0"/>
        <request index="1"  response="111000110000" foes="111100110000" cont="0"/>
        <request index="2"  response="100010110000" foes="100010110000" cont="1"/>
        <request index="3"  response="000000000000" foes="100010000000" cont="0"/>
        <request index="4"  response="000000000100" foes="100010000111" cont="0"/>
        <request index="5"  response="011100000100" foes="011110000110" cont="1"/>
        <request index="6"  response="010000000000" foes="010000000000" cont="0"/>
        <request index="7"  response="110000111000" foes="110000111100" cont="0"/>
        <request index="8"  response="110000100010" foes="110000100010" cont="1"/>
        <request index="9"  response="000000000000" foes="000000100010" cont="0"/>
        <request index="10" response="000100000000" foes="000111100010" cont="0"/>
        <request index="11" response="000100011100" foes="000110011110" cont="1"/>
    </junction>
    <junction id="c0r3" type="traffic_light" x="75.00" y="675.00" incLanes="c0r4-c0r3_0 c1r3-c0r3_0 c1r3-c0r3_1 c0r2-c0r3_0 west3-c0r3_0 west3-c0r3_1" intLanes=":c0r3_0_0 :c0r3_1_0 :c0r3_12_0 :c0r3_3_0 :c0r3_4_0 :c0r3_13_0 :c0r3_6_0 :c0r3_7_0 :c0r3_14_0 :c0r3_9_0 :c0r3_10_0 :c0r3_15_0" shape="71.80,685.40 78.20,685.40 78.64,683.18 79.20,682.40 79.98,681.84 80.98,681.51 82.20,681.40 82.20,668.60 79.98,668.16 79.20,667.60 78.64,666.82 78.31,665.82 78.20,664.60 71.80,664.60 71.36,666.82 70.80,667.60 70.02,668.16 69.02,668.49 67.80,668.60 67.80,681.40 70.02,681.84 70.80,682.40 71.36,683.18 71.69,684.18">
        <request index="0"  response="000000010000" foes="000000010000" cont="0"/>
        <request index="1"  response="111000110000" foes="111100110000" cont="0"/>
        <request index="2"  response="100010110000" foes="100010110000" cont="1"/>
        <request index="3"  response="000000000000" foes="100010000000" cont="0"/>
        <request index="4"  response="000000000100" foes="100010000111" cont="0"/>
        <request index="5"  response="011100000100" foes="011110000110" cont="1"/>
        <request index="6"  response="010000000000" foes="010000000000" cont="0"/>
        <request index="7"  response="110000111000" foes="110000111100" cont="0"/>
        <request index="8"  response="110000100010" foes="110000100010" cont="1"/>
        <request index="9"  response="000000000000" foes="000000100010" cont="0"/>
        <request index="10" response="000100000000" foes="000111100010" cont="0"/>
        <request index="11" response="000100011100" foes="000110011110" cont="1"/>
    </junction>
    <junction id="c0r4" type="traffic_light" x="75.00" y="875.00" incLanes="north0-c0r4_0 c1r4-c0r4_0 c1r4-c0r4_1 c0r3-c0r4_0 west4-c0r4_0 west4-c0r4_1" intLanes=":c0r4_0_0 :c0r4_1_0 :c0r4_12_0 :c0r4_3_0 :c0r4_4_0 :c0r4_13_0 :c0r4_6_0 :c0r4_7_0 :c0r4_14_0 :c0r4_9_0 :c0r4_10_0 :c0r4_15_0" shape="71.80,885.40 78.20,885.40 78.64,883.18 79.20,882.40 79.98,881.84 80.98,881.51 82.20,881.40 82.20,868.60 79.98,868.16 79.20,867.60 78.64,866.82 78.31,865.82 78.20,864.60 71.80,864.60 71.36,866.82 70.80,867.60 70.02,868.16 69.02,868.49 67.80,868.60 67.80,881.40 70.02,881.84 70.80,882.40 71.36,883.18 71.69,884.18">
        <request index="0"  response="000000010000" foes="000000010000" cont="0"/>
        <request index="1"  response="111000110000" foes="111100110000" cont="0"/>
        <request index="2"  response="100010110000" foes="100010110000" cont="1"/>
        <request index="3"  response="000000000000" foes="100010000000" cont="0"/>
        <request index="4"  response="000000000100" foes="100010000111" cont="0"/>
        <request index="5"  response="011100000100" foes="011110000110" cont="1"/>
        <request index="6"  response="010000000000" foes="010000000000" cont="0"/>
        <request index="7"  response="110000111000" foes="110000111100" cont="0"/>
        <request index="8"  response="110000100010" foes="110000100010" cont="1"/>
        <request index="9"  response="000000000000" foes="000000100010" cont="0"/>
        <request index="10" response="000100000000" foes="000111100010" cont="0"/>
        <request index="11" response="000100011100" foes="000110011110" cont="1"/>
    </junction>
    <junction id="c1r0" type="traffic_light" x="275.00" y="75.00" incLanes="c1r1-c1r0_0 c2r0-c1r0_0 c2r0-c1r0_1 south1-c1r0_0 c0r0-c1r0_0 c0r0-c1r0_1" intLanes=":c1r0_0_0 :c1r0_1_0 :c1r0_12_0 :c1r0_3_0 :c1r0_4_0 :c1r0_13_0 :c1r0_6_0 :c1r0_7_0 :c1r0_14_0 :c1r0_9_0 :c1r0_10_0 :c1r0_15_0" shape="271.80,85.40 278.20,85.40 278.64,83.18 279.20,82.40 279.98,81.84 280.98,81.51 282.20,81.40 282.20,68.60 279.98,68.16 279.20,67.60 278.64,66.82 278.31,65.82 278.20,64.60 271.80,64.60 271.36,66.82 270.80,67.60 270.02,68.16 269.02,68.49 267.80,68.60 267.80,81.40 270.02,81.84 270.80,82.40 271.36,83.18 271.69,84.18">
        <request index="0"  response="000000010000" foes="000000010000" cont="0"/>
        <request index="1"  response="111000110000" foes="111100110000" cont="0"/>
        <request index="2"  response="100010110000" foes="100010110000" cont="1"/>
        <request index="3"  response="000000000000" foes="100010000000" cont="0"/>
        <request index="4"  response="000000000100" foes="100010000111" cont="0"/>
        <request index="5"  response="011100000100" foes="011110000110" cont="1"/>
        <request index="6"  response="010000000000" foes="010000000000" cont="0"/>
        <request index="7"  response="110000111000" foes="110000111100" cont="0"/>
        <request index="8"  response="110000100010" foes="110000100010" cont="1"/>
        <request index="9"  response="000000000000" foes="000000100010" cont="0"/>
        <request index="10" response="000100000000" foes="000111100010" cont="0"/>
        <request index="11" response="000100011100" foes="000110011110" cont="1"/>
    </junction>
    <junction id="c1r1" type="traffic_light" x="275.00" y="275.00" incLanes="c1r2-c1r1_0 c2r1-c1r1_0 c2r1-c1r1_1 c1r0-c1r1_0 c0r1-c1r1_0 c0r1-c1r1_1" intLanes=":c1r1_0_0 :c1r1_1_0 :c1r1_12_0 :c1r1_3_0 :c1r1_4_0 :c1r1_13_0 :c1r1_6_0 :c1r1_7_0 :c1r1_14_0 :c1r1_9_0 :c1r1_10_0 :c1r1_15_0" shape="271.80,285.40 278.20,285.40 278.64,283.18 279.20,282.40 279.98,281.84 280.98,281.51 282.20,281.40 282.20,268.60 279.98,268.16 279.20,267.60 278.64,266.82 278.31,265.82 278.20,264.60 271.80,264.60 271.36,266.82 270.80,267.60 270.02,268.16 269.02,268.49 267.80,268.60 267.80,281.40 270.02,281.84 270.80,282.40 271.36,283.18 271.69,284.18">
        <request index="0"  response="000000010000" foes="000000010000" cont="0"/>
        <request index="1"  response="111000110000" foes="111100110000" cont="0"/>
        <request index="2"  response="100010110000" foes="100010110000" cont="1"/>
        <request index="3"  response="000000000000" foes="100010000000" cont="0"/>
        <request index="4"  response="000000000100" foes="100010000111" cont="0"/>
        <request index="5"  response="011100000100" foes="011110000110" cont="1"/>
        <request index="6"  response="010000000000" foes="010000000000" cont="0"/>
        <request index="7"  response="110000111000" foes="110000111100" cont="0"/>
        <request index="8"  response="110000100010" foes="110000100010" cont="1"/>
        <request index="9"  response="000000000000" foes="000000100010" cont="0"/>
        <request index="10" response="000100000000" foes="000111100010" cont="0"/>
        <request index="11" response="000100011100" foes="000110011110" cont="1"/>
    </junction>
    <junction id="c1r2" type="traffic_light" x="275.00" y="475.00" incLanes="c1r3-c1r2_0 c2r2-c1r2_0 c2r2-c1r2_1 c1r1-c1r2_0 c0r2-c1r2_0 c0r2-c1r2_1" intLanes=":c1r2_0_0 :c1r2_1_0 :c1r2_12_0 :c1r2_3_0 :c1r2_4_0 :c1r2_13_0 :c1r2_6_0 :c1r2_7_0 :c1r2_14_0 :c1r2_9_0 :c1r2_10_0 :c1r2_15_0" shape="271.80,485.40 278.20,485.40 278.64,483.18 279.20,482.40 279.98,481.84 280.98,481.51 282.20,481.40 282.20,468.60 279.98,468.16 279.20,467.60 278.64,466.82 278.31,465.82 278.20,464.60 271.80,464.60 271.36,466.82 270.80,467.60 270.02,468.16 269.02,468.49 267.80,468.60 267.80,481.40 270.02,481.84 270.80,482.40 271.36,483.18 271.69,484.18">
        <request index="0"  response="000000010000" foes="000000010000" cont="0"/>
        <request index="1"  response="111000110000" foes="111100110000" cont="0"/>
        <request index="2"  response="100010110000" foes="100010110000" cont="1"/>
        <request index="3"  response="000000000000" foes="100010000000" cont="0"/>
        <request index="4"  response="000000000100" foes="100010000111" cont="0"/>
        <request index="5"  response="011100000100" foes="011110000110" cont="1"/>
        <request index="6"  response="010000000000" foes="010000000000" cont="0"/>
        <request index="7"  response="110000111000" foes="110000111100" cont="0"/>
        <request index="8"  response="110000100010" foes="110000100010" cont="1"/>
        <request index="9"  response="000000000000" foes="000000100010" cont="0"/>
        <request index="10" response="000100000000" foes="000111100010" cont="0"/>
        <request index="11" response="000100011100" foes="000110011110" cont="1"/>
    </junction>
    <junction id="c1r3" type="traffic_light" x="275.00" y="675.00" incLanes="c1r4-c1r3_0 c2r3-c1r3_0 c2r3-c1r3_1 c1r2-c1r3_0 c0r3-c1r3_0 c0r3-c1r3_1" intLanes=":c1r3_0_0 :c1r3_1_0 :c1r3_12_0 :c1r3_3_0 :c1r3_4_0 :c1r3_13_0 :c1r3_6_0 :c1r3_7_0 :c1r3_14_0 :c1r3_9_0 :c1r3_10_0 :c1r3_15_0" shape="271.80,685.40 278.20,685.40 278.64,683.18 279.20,682.40 279.98,681.84 280.98,681.51 282.20,681.40 282.20,668.60 279.98,668.16 279.20,667.60 278.64,666.82 278.31,665.82 278.20,664.60 271.80,664.60 271.36,666.82 270.80,667.60 270.02,668.16 269.02,668.49 267.80,668.60 267.80,681.40 270.02,681.84 270.80,682.40 271.36,683.18 271.69,684.18">
        <request index="0"  response="000000010000" foes="000000010000" cont="0"/>
        <request index="1"  response="111000110000" foes="111100110000" cont="0"/>
        <request index="2"  response="100010110000" foes="100010110000" cont="1"/>
        <request index="3"  response="000000000000" foes="100010000000" cont="0"/>
        <request index="4"  response="000000000100" foes="100010000111" cont="0"/>
        <request index="5"  response="011100000100" foes="011110000110" cont="1"/>
        <request index="6"  response="010000000000" foes="010000000000" cont="0"/>
        <request index="7"  response="110000111000" foes="110000111100" cont="0"/>
        <request index="8"  response="110000100010" foes="110000100010" cont="1"/>
        <request index="9"  response="000000000000" foes="000000100010" cont="0"/>
        <request index="10" response="000100000000" foes="000111100010" cont="0"/>
        <request index="11" response="000100011100" foes="000110011110" cont="1"/>
    </junction>
    <junction id="c1r4" type="traffic_light" x="275.00" y="875.00" incLanes="north1-c1r4_0 c2r4-c1r4_0 c2r4-c1r4_1 c1r3-c1r4_0 c0r4-c1r4_0 c0r4-c1r4_1" intLanes=":c1r4_0_0 :c1r4_1_0 :c1r4_12_0 :c1r4_3_0 :c1r4_4_0 :c1r4_13_0 :c1r4_6_0 :c1r4_7_0 :c1r4_14_0 :c1r4_9_0 :c1r4_10_0 :c1r4_15_0" shape="271.80,885.40 278.20,885.40 278.64,883.18 279.20,882.40 279.98,881.84 280.98,881.51 282.20,881.40 282.20,868.60 279.98,868.16 279.20,867.60 278.64,866.82 278.31,865.82 278.20,864.60 271.80,864.60 271.36,866.82 270.80,867.60 270.02,868.16 269.02,868.49 267.80,868.60 267.80,881.40 270.02,881.84 270.80,882.40 271.36,883.18 271.69,884.18">
        <request index="0"  response="000000010000" foes="000000010000" cont="0"/>
        <request index="1"  response="111000110000" foes="111100110000" cont="0"/>
        <request index="2"  response="100010110000" foes="100010110000" cont="1"/>
        <request index="3"  response="000000000000" foes="100010000000" cont="0"/>
        <request index="4"  response="000000000100" foes="100010000111" cont="0"/>
        <request index="5"  response="011100000100" foes="011110000110" cont="1"/>
        <request index="6"  response="010000000000" foes="010000000000" cont="0"/>
        <request index="7"  response="110000111000" foes="110000111100" cont="0"/>
        <request index="8"  response="110000100010" foes="110000100010" cont="1"/>
        <request index="9"  response="000000000000" foes="000000100010" cont="0"/>
        <request index="10" response="000100000000" foes="000111100010" cont="0"/>
        <request index="11" response="000100011100" foes="000110011110" cont="1"/>
    </junction>
    <junction id="c2r0" type="traffic_light" x="475.00" y="75.00" incLanes="c2r1-c2r0_0 c3r0-c2r0_0 c3r0-c2r0_1 south2-c2r0_0 c1r0-c2r0_0 c1r0-c2r0_1" intLanes=":c2r0_0_0 :c2r0_1_0 :c2r0_12_0 :c2r0_3_0 :c2r0_4_0 :c2r0_13_0 :c2r0_6_0 :c2r0_7_0 :c2r0_14_0 :c2r0_9_0 :c2r0_10_0 :c2r0_15_0" shape="471.80,85.40 478.20,85.40 478.64,83.18 479.20,82.40 479.98,81.84 480.98,81.51 482.20,81.40 482.20,68.60 479.98,68.16 479.20,67.60 478.64,66.82 478.31,65.82 478.20,64.60 471.80,64.60 471.36,66.82 470.80,67.60 470.02,68.16 469.02,68.49 467.80,68.60 467.80,81.40 470.02,81.84 470.80,82.40 471.36,83.18 471.69,84.18">
        <request index="0"  response="000000010000" foes="000000010000" cont="0"/>
        <request index="1"  response="111000110000" foes="111100110000" cont="0"/>
        <request index="2"  response="100010110000" foes="100010110000" cont="1"/>
        <request index="3"  response="000000000000" foes="100010000000" cont="0"/>
        <request index="4"  response="000000000100" foes="100010000111" cont="0"/>
        <request index="5"  response="011100000100" foes="011110000110" cont="1"/>
        <request index="6"  response="010000000000" foes="010000000000" cont="0"/>
        <request index="7"  response="110000111000" foes="110000111100" cont="0"/>
        <request index="8"  response="110000100010" foes="110000100010" cont="1"/>
        <request index="9"  response="000000000000" foes="000000100010" cont="0"/>
        <request index="10" response="000100000000" foes="000111100010" cont="0"/>
        <request index="11" response="000100011100" foes="000110011110" cont="1"/>
    </junction>
    <junction id="c2r1" type="traffic_light" x="475.00" y="275.00" incLanes="c2r2-c2r1_0 c3r1-c2r1_0 c3r1-c2r1_1 c2r0-c2r1_0 c1r1-c2r1_0 c1r1-c2r1_1" intLanes=":c2r1_0_0 :c2r1_1_0 :c2r1_12_0 :c2r1_3_0 :c2r1_4_0 :c2r1_13_0 :c2r1_6_0 :c2r1_7_0 :c2r1_14_0 :c2r1_9_0 :c2r1_10_0 :c2r1_15_0" shape="471.80,285.40 478.20,285.40 478.64,283.18 479.20,282.40 479.98,281.84 480.98,281.51 482.20,281.40 482.20,268.60 479.98,268.16 479.20,267.60 478.64,266.82 478.31,265.82 478.20,264.60 471.80,264.60 471.36,266.82 470.80,267.60 470.02,268.16 469.02,268.49 467.80,268.60 467.80,281.40 470.02,281.84 470.80,282.40 471.36,283.18 471.69,284.18">
        <request index="0"  response="000000010000" foes="000000010000" cont="0"/>
        <request index="1"  response="111000110000" foes="111100110000" cont="0"/>
        <request index="2"  response="100010110000" foes="100010110000" cont="1"/>
        <request index="3"  response="000000000000" foes="100010000000" cont="0"/>
        <request index="4"  response="000000000100" foes="100010000111" cont="0"/>
        <request index="5"  response="011100000100" foes="011110000110" cont="1"/>
        <request index="6"  response="010000000000" foes="010000000000" cont="0"/>
        <request index="7"  response="110000111000" foes="110000111100" cont="0"/>
        <request index="8"  response="110000100010" foes="110000100010" cont="1"/>
        <request index="9"  response="000000000000" foes="000000100010" cont="0"/>
        <request index="10" response="000100000000" foes="000111100010" cont="0"/>
        <request index="11" response="000100011100" foes="000110011110" cont="1"/>
    </junction>
    <junction id="c2r2" type="traffic_light" x="475.00" y="475.00" incLanes="c2r3-c2r2_0 c3r2-c2r2_0 c3r2-c2r2_1 c2r1-c2r2_0 c1r2-c2r2_0 c1r2-c2r2_1" intLanes=":c2r2_0_0 :c2r2_1_0 :c2r2_12_0 :c2r2_3_0 :c2r2_4_0 :c2r2_13_0 :c2r2_6_0 :c2r2_7_0 :c2r2_14_0 :c2r2_9_0 :c2r2_10_0 :c2r2_15_0" shape="471.80,485.40 478.20,485.40 478.64,483.18 479.20,482.40 479.98,481.84 480.98,481.51 482.20,481.40 482.20,468.60 479.98,468.16 479.20,467.60 478.64,466.82 478.31,465.82 478.20,464.60 471.80,464.60 471.36,466.82 470.80,467.60 470.02,468.16 469.02,468.49 467.80,468.60 467.80,481.40 470.02,481.84 470.80,482.40 471.36,483.18 471.69,484.18">
        <request index="0"  response="000000010000" foes="000000010000" cont="0"/>
        <request index="1"  response="111000110000" foes="111100110000" cont="0"/>
        <request index="2"  response="100010110000" foes="100010110000" cont="1"/>
        <request index="3"  response="000000000000" foes="100010000000" cont="0"/>
        <request index="4"  response="000000000100" foes="100010000111" cont="0"/>
        <request index="5"  response="011100000100" foes="011110000110" cont="1"/>
        <request index="6"  response="010000000000" foes="010000000000" cont="0"/>
        <request index="7"  response="110000111000" foes="110000111100" cont="0"/>
        <request index="8"  response="110000100010" foes="110000100010" cont="1"/>
        <request index="9"  response="000000000000" foes="000000100010" cont="0"/>
        <request index="10" response="000100000000" foes="000111100010" cont="0"/>
        <request index="11" response="000100011100" foes="000110011110" cont="1"/>
    </junction>
    <junction id="c2r3" type="traffic_light" x="475.00" y="675.00" incLanes="c2r4-c2r3_0 c3r3-c2r3_0 c3r3-c2r3_1 c2r2-c2r3_0 c1r3-c2r3_0 c1r3-c2r3_1" intLanes=":c2r3_0_0 :c2r3_1_0 :c2r3_12_0 :c2r3_3_0 :c2r3_4_0 :c2r3_13_0 :c2r3_6_0 :c2r3_7_0 :c2r3_14_0 :c2r3_9_0 :c2r3_10_0 :c2r3_15_0" shape="471.80,685.40 478.20,685.40 478.64,683.18 479.20,682.40 479.98,681.84 480.98,681.51 482.20,681.40 482.20,668.60 479.98,668.16 479.20,667.60 478.64,666.82 478.31,665.82 478.20,664.60 471.80,664.60 471.36,666.82 470.80,667.60 470.02,668.16 469.02,668.49 467.80,668.60 467.80,681.40 470.02,681.84 470.80,682.40 471.36,683.18 471.69,684.18">
        <request index="0"  response="000000010000" foes="000000010000" cont="0"/>
        <request index="1"  response="111000110000" foes="111100110000" cont="0"/>
        <request index="2"  response="100010110000" foes="100010110000" cont="1"/>
        <request index="3"  response="000000000000" foes="100010000000" cont="0"/>
        <request index="4"  response="000000000100" foes="100010000111" cont="0"/>
        <request index="5"  response="011100000100" foes="011110000110" cont="1"/>
        <request index="6"  response="010000000000" foes="010000000000" cont="0"/>
        <request index="7"  response="110000111000" foes="110000111100" cont="0"/>
        <request index="8"  response="110000100010" foes="110000100010" cont="1"/>
        <request index="9"  response="000000000000" foes="000000100010" cont="0"/>
        <request index="10" response="000100000000" foes="000111100010" cont="0"/>
        <request index="11" response="000100011100" foes="000110011110" cont="1"/>
    </junction>
    <junction id="c2r4" type="traffic_light" x="475.00" y="875.00" incLanes="north2-c2r4_0 c3r4-c2r4_0 c3r4-c2r4_1 c2r3-c2r4_0 c1r4-c2r4_0 c1r4-c2r4_1" intLanes=":c2r4_0_0 :c2r4_1_0 :c2r4_12_0 :c2r4_3_0 :c2r4_4_0 :c2r4_13_0 :c2r4_6_0 :c2r4_7_0 :c2r4_14_0 :c2r4_9_0 :c2r4_10_0 :c2r4_15_0" shape="471.80,885.40 478.20,885.40 478.64,883.18 479.20,882.40 479.98,881.84 480.98,881.51 482.20,881.40 482.20,868.60 479.98,868.16 479.20,867.60 478.64,866.82 478.31,865.82 478.20,864.60 471.80,864.60 471.36,866.82 470.80,867.60 470.02,868.16 469.02,868.49 467.80,868.60 467.80,881.40 470.02,881.84 470.80,882.40 471.36,883.18 471.69,884.18">
        <request index="0"  response="000000010000" foes="000000010000" cont="0"/>
        <request index="1"  response="111000110000" foes="111100110000" cont="0"/>
        <request index="2"  response="100010110000" foes="100010110000" cont="1"/>
        <request index="3"  response="000000000000" foes="100010000000" cont="0"/>
        <request index="4"  response="000000000100" foes="100010000111" cont="0"/>
        <request index="5"  response="011100000100" foes="011110000110" cont="1"/>
        <request index="6"  response="010000000000" foes="010000000000" cont="0"/>
        <request index="7"  response="110000111000" foes="110000111100" cont="0"/>
        <request index="8"  response="110000100010" foes="110000100010" cont="1"/>
        <request index="9"  response="000000000000" foes="000000100010" cont="0"/>
        <request index="10" response="000100000000" foes="000111100010" cont="0"/>
        <request index="11" response="000100011100" foes="000110011110" cont="1"/>
    </junction>
    <junction id="c3r0" type="traffic_light" x="675.00" y="75.00" incLanes="c3r1-c3r0_0 c4r0-c3r0_0 c4r0-c3r0_1 south3-c3r0_0 c2r0-c3r0_0 c2r0-c3r0_1" intLanes=":c3r0_0_0 :c3r0_1_0 :c3r0_12_0 :c3r0_3_0 :c3r0_4_0 :c3r0_13_0 :c3r0_6_0 :c3r0_7_0 :c3r0_14_0 :c3r0_9_0 :c3r0_10_0 :c3r0_15_0" shape="671.80,85.40 678.20,85.40 678.64,83.18 679.20,82.40 679.98,81.84 680.98,81.51 682.20,81.40 682.20,68.60 679.98,68.16 679.20,67.60 678.64,66.82 678.31,65.82 678.20,64.60 671.80,64.60 671.36,66.82 670.80,67.60 670.02,68.16 669.02,68.49 667.80,68.60 667.80,81.40 670.02,81.84 670.80,82.40 671.36,83.18 671.69,84.18">
        <request index="0"  response="000000010000" foes="000000010000" cont="0"/>
        <request index="1"  response="111000110000" foes="111100110000" cont="0"/>
        <request index="2"  response="100010110000" foes="100010110000" cont="1"/>
        <request index="3"  response="000000000000" foes="100010000000" cont="0"/>
        <request index="4"  response="000000000100" foes="100010000111" cont="0"/>
        <request index="5"  response="011100000100" foes="011110000110" cont="1"/>
        <request index="6"  response="010000000000" foes="010000000000" cont="0"/>
        <request index="7"  response="110000111000" foes="110000111100" cont="0"/>
        <request index="8"  response="110000100010" foes="110000100010" cont="1"/>
        <request index="9"  response="000000000000" foes="000000100010" cont="0"/>
        <request index="10" response="000100000000" foes="000111100010" cont="0"/>
        <request index="11" response="000100011100" foes="000110011110" cont="1"/>
    </junction>
    <junction id="c3r1" type="traffic_light" x="675.00" y="275.00" incLanes="c3r2-c3r1_0 c4r1-c3r1_0 c4r1-c3r1_1 c3r0-c3r1_0 c2r1-c3r1_0 c2r1-c3r1_1" intLanes=":c3r1_0_0 :c3r1_1_0 :c3r1_12_0 :c3r1_3_0 :c3r1_4_0 :c3r1_13_0 :c3r1_6_0 :c3r1_7_0 :c3r1_14_0 :c3r1_9_0 :c3r1_10_0 :c3r1_15_0" shape="671.80,285.40 678.20,285.40 678.64,283.18 679.20,282.40 679.98,281.84 680.98,281.51 682.20,281.40 682.20,268.60 679.98,268.16 679.20,267.60 678.64,266.82 678.31,265.82 678.20,264.60 671.80,264.60 671.36,266.82 670.80,267.60 670.02,268.16 669.02,268.49 667.80,268.60 667.80,281.40 670.02,281.84 670.80,282.40 671.36,283.18 671.69,284.18">
        <request index="0"  response="000000010000" foes="000000010000" cont="0"/>
        <request index="1"  response="111000110000" foes="111100110000" cont="0"/>
        <request index="2"  response="100010110000" foes="100010110000" cont="1"/>
        <request index="3"  response="000000000000" foes="100010000000" cont="0"/>
        <request index="4"  response="000000000100" foes="100010000111" cont="0"/>
        <request index="5"  response="011100000100" foes="011110000110" cont="1"/>
        <request index="6"  response="010000000000" foes="010000000000" cont="0"/>
        <request index="7"  response="110000111000" foes="110000111100" cont="0"/>
        <request index="8"  response="110000100010" foes="110000100010" cont="1"/>
        <request index="9"  response="000000000000" foes="000000100010" cont="0"/>
        <request index="10" response="000100000000" foes="000111100010" cont="0"/>
        <request index="11" response="000100011100" foes="000110011110" cont="1"/>
    </junction>
    <junction id="c3r2" type="traffic_light" x="675.00" y="475.00" incLanes="c3r3-c3r2_0 c4r2-c3r2_0 c4r2-c3r2_1 c3r1-c3r2_0 c2r2-c3r2_0 c2r2-c3r2_1" intLanes=":c3r2_0_0 :c3r2_1_0 :c3r2_12_0 :c3r2_3_0 :c3r2_4_0 :c3r2_13_0 :c3r2_6_0 :c3r2_7_0 :c3r2_14_0 :c3r2_9_0 :c3r2_10_0 :c3r2_15_0" shape="671.80,485.40 678.20,485.40 678.64,483.18 679.20,482.40 679.98,481.84 680.98,481.51 682.20,481.40 682.20,468.60 679.98,468.16 679.20,467.60 678.64,466.82 678.31,465.82 678.20,464.60 671.80,464.60 671.36,466.82 670.80,467.60 670.02,468.16 669.02,468.49 667.80,468.60 667.80,481.40 670.02,481.84 670.80,482.40 671.36,483.18 671.69,484.18">
        <request index="0"  response="000000010000" foes="000000010000" cont="0"/>
        <request index="1"  response="111000110000" foes="111100110000" cont="0"/>
        <request index="2"  response="100010110000" foes="100010110000" cont="1"/>
        <request index="3"  response="000000000000" foes="100010000000" cont="0"/>
        <request index="4"  response="000000000100" foes="100010000111" cont="0"/>
        <request index="5"  response="011100000100" foes="011110000110" cont="1"/>
        <request index="6"  response="010000000000" foes="010000000000" cont="0"/>
        <request index="7"  response="110000111000" foes="110000111100" cont="0"/>
        <request index="8"  response="110000100010" foes="110000100010" cont="1"/>
        <request index="9"  response="000000000000" foes="000000100010" cont="0"/>
        <request index="10" response="000100000000" foes="000111100010" cont="0"/>
        <request index="11" response="000100011100" foes="000110011110" cont="1"/>
    </junction>
    <junction id="c3r3" type="traffic_light" x="675.00" y="675.00" incLanes="c3r4-c3r3_0 c4r3-c3r3_0 c4r3-c3r3_1 c3r2-c3r3_0 c2r3-c3r3_0 c2r3-c3r3_1" intLanes=":c3r3_0_0 :c3r3_1_0 :c3r3_12_0 :c3r3_3_0 :c3r3_4_0 :c3r3_13_0 :c3r3_6_0 :c3r3_7_0 :c3r3_14_0 :c3r3_9_0 :c3r3_10_0 :c3r3_15_0" shape="671.80,685.40 678.20,685.40 678.64,683.18 679.20,682.40 679.98,681.84 680.98,681.51 682.20,681.40 682.20,668.60 679.98,668.16 679.20,667.60 678.64,666.82 678.31,665.82 678.20,664.60 671.80,664.60 671.36,666.82 670.80,667.60 670.02,668.16 669.02,668.49 667.80,668.60 667.80,681.40 670.02,681.84 670.80,682.40 671.36,683.18 671.69,684.18">
        <request index="0"  response="000000010000" foes="000000010000" cont="0"/>
        <request index="1"  response="111000110000" foes="111100110000" cont="0"/>
        <request index="2"  response="100010110000" foes="100010110000" cont="1"/>
        <request index="3"  response="000000000000" foes="100010000000" cont="0"/>
        <request index="4"  response="000000000100" foes="100010000111" cont="0"/>
        <request index="5"  response="011100000100" foes="011110000110" cont="1"/>
        <request index="6"  response="010000000000" foes="010000000000" cont="0"/>
        <request index="7"  response="110000111000" foes="110000111100" cont="0"/>
        <request index="8"  response="110000100010" foes="110000100010" cont="1"/>
        <request index="9"  response="000000000000" foes="000000100010" cont="0"/>
        <request index="10" response="000100000000" foes="000111100010" cont="0"/>
        <request index="11" response="000100011100" foes="000110011110" cont="1"/>
    </junction>
    <junction id="c3r4" type="traffic_light" x="675.00" y="875.00" incLanes="north3-c3r4_0 c4r4-c3r4_0 c4r4-c3r4_1 c3r3-c3r4_0 c2r4-c3r4_0 c2r4-c3r4_1" intLanes=":c3r4_0_0 :c3r4_1_0 :c3r4_12_0 :c3r4_3_0 :c3r4_4_0 :c3r4_13_0 :c3r4_6_0 :c3r4_7_0 :c3r4_14_0 :c3r4_9_0 :c3r4_10_0 :c3r4_15_0" shape="671.80,885.40 678.20,885.40 678.64,883.18 679.20,882.40 679.98,881.84 680.98,881.51 682.20,881.40 682.20,868.60 679.98,868.16 679.20,867.60 678.64,866.82 678.31,865.82 678.20,864.60 671.80,864.60 671.36,866.82 670.80,867.60 670.02,868.16 669.02,868.49 667.80,868.60 667.80,881.40 670.02,881.84 670.80,882.40 671.36,883.18 671.69,884.18">
        <request index="0"  response="000000010000" foes="000000010000" cont="0"/>
        <request index="1"  response="111000110000" foes="111100110000" cont="0"/>
        <request index="2"  response="100010110000" foes="100010110000" cont="1"/>
        <request index="3"  response="000000000000" foes="100010000000" cont="0"/>
        <request index="4"  response="000000000100" foes="100010000111" cont="0"/>
        <request index="5"  response="011100000100" foes="011110000110" cont="1"/>
        <request index="6"  response="010000000000" foes="010000000000" cont="0"/>
        <request index="7"  response="110000111000" foes="110000111100" cont="0"/>
        <request index="8"  response="110000100010" foes="110000100010" cont="1"/>
        <request index="9"  response="000000000000" foes="000000100010" cont="0"/>
        <request index="10" response="000100000000" foes="000111100010" cont="0"/>
        <request index="11" response="000100011100" foes="000110011110" cont="1"/>
    </junction>
    <junction id="c4r0" type="traffic_light" x="875.00" y="75.00" incLanes="c4r1-c4r0_0 east0-c4r0_0 east0-c4r0_1 south4-c4r0_0 c3r0-c4r0_0 c3r0-c4r0_1" intLanes=":c4r0_0_0 :c4r0_1_0 :c4r0_12_0 :c4r0_3_0 :c4r0_4_0 :c4r0_13_0 :c4r0_6_0 :c4r0_7_0 :c4r0_14_0 :c4r0_9_0 :c4r0_10_0 :c4r0_15_0" shape="871.80,85.40 878.20,85.40 878.64,83.18 879.20,82.40 879.98,81.84 880.98,81.51 882.20,81.40 882.20,68.60 879.98,68.16 879.20,67.60 878.64,66.82 878.31,65.82 878.20,64.60 871.80,64.60 871.36,66.82 870.80,67.60 870.02,68.16 869.02,68.49 867.80,68.60 867.80,81.40 870.02,81.84 870.80,82.40 871.36,83.18 871.69,84.18">
        <request index="0"  response="000000010000" foes="000000010000" cont="0"/>
        <request index="1"  response="111000110000" foes="111100110000" cont="0"/>
        <request index="2"  response="100010110000" foes="100010110000" cont="1"/>
        <request index="3"  response="000000000000" foes="100010000000" cont="0"/>
        <request index="4"  response="000000000100" foes="100010000111" cont="0"/>
        <request index="5"  response="011100000100" foes="011110000110" cont="1"/>
        <request index="6"  response="010000000000" foes="010000000000" cont="0"/>
        <request index="7"  response="110000111000" foes="110000111100" cont="0"/>
        <request index="8"  response="110000100010" foes="110000100010" cont="1"/>
        <request index="9"  response="000000000000" foes="000000100010" cont="0"/>
        <request index="10" response="000100000000" foes="000111100010" cont="0"/>
        <request index="11" response="000100011100" foes="000110011110" cont="1"/>
    </junction>
    <junction id="c4r1" type="traffic_light" x="875.00" y="275.00" incLanes="c4r2-c4r1_0 east1-c4r1_0 east1-c4r1_1 c4r0-c4r1_0 c3r1-c4r1_0 c3r1-c4r1_1" intLanes=":c4r1_0_0 :c4r1_1_0 :c4r1_12_0 :c4r1_3_0 :c4r1_4_0 :c4r1_13_0 :c4r1_6_0 :c4r1_7_0 :c4r1_14_0 :c4r1_9_0 :c4r1_10_0 :c4r1_15_0" shape="871.80,285.40 878.20,285.40 878.64,283.18 879.20,282.40 879.98,281.84 880.98,281.51 882.20,281.40 882.20,268.60 879.98,268.16 879.20,267.60 878.64,266.82 878.31,265.82 878.20,264.60 871.80,264.60 871.36,266.82 870.80,267.60 870.02,268.16 869.02,268.49 867.80,268.60 867.80,281.40 870.02,281.84 870.80,282.40 871.36,283.18 871.69,284.18">
        <request index="0"  response="000000010000" foes="000000010000" cont="0"/>
        <request index="1"  response="111000110000" foes="111100110000" cont="0"/>
        <request index="2"  response="100010110000" foes="100010110000" cont="1"/>
        <request index="3"  response="000000000000" foes="100010000000" cont="0"/>
        <request index="4"  response="000000000100" foes="100010000111" cont="0"/>
        <request index="5"  response="011100000100" foes="011110000110" cont="1"/>
        <request index="6"  response="010000000000" foes="010000000000" cont="0"/>
        <request index="7"  response="110000111000" foes="110000111100" cont="0"/>
        <request index="8"  response="110000100010" foes="110000100010" cont="1"/>
        <request index="9"  response="000000000000" foes="000000100010" cont="0"/>
        <request index="10" response="000100000000" foes="000111100010" cont="0"/>
        <request index="11" response="000100011100" foes="000110011110" cont="1"/>
    </junction>
    <junction id="c4r2" type="traffic_light" x="875.00" y="475.00" incLanes="c4r3-c4r2_0 east2-c4r2_0 east2-c4r2_1 c4r1-c4r2_0 c3r2-c4r2_0 c3r2-c4r2_1" intLanes=":c4r2_0_0 :c4r2_1_0 :c4r2_12_0 :c4r2_3_0 :c4r2_4_0 :c4r2_13_0 :c4r2_6_0 :c4r2_7_0 :c4r2_14_0 :c4r2_9_0 :c4r2_10_0 :c4r2_15_0" shape="871.80,485.40 878.20,485.40 878.64,483.18 879.20,482.40 879.98,481.84 880.98,481.51 882.20,481.40 882.20,468.60 879.98,468.16 879.20,467.60 878.64,466.82 878.31,465.82 878.20,464.60 871.80,464.60 871.36,466.82 870.80,467.60 870.02,468.16 869.02,468.49 867.80,468.60 867.80,481.40 870.02,481.84 870.80,482.40 871.36,483.18 871.69,484.18">
        <request index="0"  response="000000010000" foes="000000010000" cont="0"/>
        <request index="1"  response="111000110000" foes="111100110000" cont="0"/>
        <request index="2"  response="100010110000" foes="100010110000" cont="1"/>
        <request index="3"  response="000000000000" foes="100010000000" cont="0"/>
        <request index="4"  response="000000000100" foes="100010000111" cont="0"/>
        <request index="5"  response="011100000100" foes="011110000110" cont="1"/>
        <request index="6"  response="010000000000" foes="010000000000" cont="0"/>
        <request index="7"  response="110000111000" foes="110000111100" cont="0"/>
        <request index="8"  response="110000100010" foes="110000100010" cont="1"/>
        <request index="9"  response="000000000000" foes="000000100010" cont="0"/>
        <request index="10" response="000100000000" foes="000111100010" cont="0"/>
        <request index="11" response="000100011100" foes="000110011110" cont="1"/>
    </junction>
    <junction id="c4r3" type="traffic_light" x="875.00" y="675.00" incLanes="c4r4-c4r3_0 east3-c4r3_0 east3-c4r3_1 c4r2-c4r3_0 c3r3-c4r3_0 c3r3-c4r3_1" intLanes=":c4r3_0_0 :c4r3_1_0 :c4r3_12_0 :c4r3_3_0 :c4r3_4_0 :c4r3_13_0 :c4r3_6_0 :c4r3_7_0 :c4r3_14_0 :c4r3_9_0 :c4r3_10_0 :c4r3_15_0" shape="871.80,685.40 878.20,685.40 878.64,683.18 879.20,682.40 879.98,681.84 880.98,681.51 882.20,681.40 882.20,668.60 879.98,668.16 879.20,667.60 878.64,666.82 878.31,665.82 878.20,664.60 871.80,664.60 871.36,666.82 870.80,667.60 870.02,668.16 869.02,668.49 867.80,668.60 867.80,681.40 870.02,681.84 870.80,682.40 871.36,683.18 871.69,684.18">
        <request index="0"  response="000000010000" foes="000000010000" cont="0"/>
        <request index="1"  response="111000110000" foes="111100110000" cont="0"/>
        <request index="2"  response="100010110000" foes="100010110000" cont="1"/>
        <request index="3"  response="000000000000" foes="100010000000" cont="0"/>
        <request index="4"  response="000000000100" foes="100010000111" cont="0"/>
        <request index="5"  response="011100000100" foes="011110000110" cont="1"/>
        <request index="6"  response="010000000000" foes="010000000000" cont="0"/>
        <request index="7"  response="110000111000" foes="110000111100" cont="0"/>
        <request index="8"  response="110000100010" foes="110000100010" cont="1"/>
        <request index="9"  response="000000000000" foes="000000100010" cont="0"/>
        <request index="10" response="000100000000" foes="000111100010" cont="0"/>
        <request index="11" response="000100011100" foes="000110011110" cont="1"/>
    </junction>
    <junction id="c4r4" type="traffic_light" x="875.00" y="875.00" incLanes="north4-c4r4_0 east4-c4r4_0 east4-c4r4_1 c4r3-c4r4_0 c3r4-c4r4_0 c3r4-c4r4_1" intLanes=":c4r4_0_0 :c4r4_1_0 :c4r4_12_0 :c4r4_3_0 :c4r4_4_0 :c4r4_13_0 :c4r4_6_0 :c4r4_7_0 :c4r4_14_0 :c4r4_9_0 :c4r4_10_0 :c4r4_15_0" shape="871.80,885.40 878.20,885.40 878.64,883.18 879.20,882.40 879.98,881.84 880.98,881.51 882.20,881.40 882.20,868.60 879.98,868.16 879.20,867.60 878.64,866.82 878.31,865.82 878.20,864.60 871.80,864.60 871.36,866.82 870.80,867.60 870.02,868.16 869.02,868.49 867.80,868.60 867.80,881.40 870.02,881.84 870.80,882.40 871.36,883.18 871.69,884.18">
        <request index="0"  response="000000010000" foes="000000010000" cont="0"/>
        <request index="1"  response="111000110000" foes="111100110000" cont="0"/>
        <request index="2"  response="100010110000" foes="100010110000" cont="1"/>
        <request index="3"  response="000000000000" foes="100010000000" cont="0"/>
        <request index="4"  response="000000000100" foes="100010000111" cont="0"/>
        <request index="5"  response="011100000100" foes="011110000110" cont="1"/>
        <request index="6"  response="010000000000" foes="010000000000" cont="0"/>
        <request index="7"  response="110000111000" foes="110000111100" cont="0"/>
        <request index="8"  response="110000100010" foes="110000100010" cont="1"/>
        <request index="9"  response="000000000000" foes="000000100010" cont="0"/>
        <request index="10" response="000100000000" foes="000111100010" cont="0"/>
        <request index="11" response="000100011100" foes="000110011110" cont="1"/>
    </junction>
    <junction id="east0" type="dead_end" x="950.00" y="75.00" incLanes="c4r0-east0_0 c4r0-east0_1" intLanes="" shape="950.00,75.00 950.00,68.60 950.00,75.00"/>
    <junction id="east1" type="dead_end" x="950.00" y="275.00" incLanes="c4r1-east1_0 c4r1-east1_1" intLanes="" shape="950.00,275.00 950.00,268.60 950.00,275.00"/>
    <junction id="east2" type="dead_end" x="950.00" y="475.00" incLanes="c4r2-east2_0 c4r2-east2_1" intLanes="" shape="950.00,475.00 950.00,468.60 950.00,475.00"/>
    <junction id="east3" type="dead_end" x="950.00" y="675.00" incLanes="c4r3-east3_0 c4r3-east3_1" intLanes="" shape="950.00,675.00 950.00,668.60 950.00,675.00"/>
    <junction id="east4" type="dead_end" x="950.00" y="875.00" incLanes="c4r4-east4_0 c4r4-east4_1" intLanes="" shape="950.00,875.00 950.00,868.60 950.00,875.00"/>
    <junction id="north0" type="dead_end" x="75.00" y="950.00" incLanes="c0r4-north0_0" intLanes="" shape="75.00,950.00 78.20,950.00 75.00,950.00"/>
    <junction id="north1" type="dead_end" x="275.00" y="950.00" incLanes="c1r4-north1_0" intLanes="" shape="275.00,950.00 278.20,950.00 275.00,950.00"/>
    <junction id="north2" type="dead_end" x="475.00" y="950.00" incLanes="c2r4-north2_0" intLanes="" shape="475.00,950.00 478.20,950.00 475.00,950.00"/>
    <junction id="north3" type="dead_end" x="675.00" y="950.00" incLanes="c3r4-north3_0" intLanes="" shape="675.00,950.00 678.20,950.00 675.00,950.00"/>
    <junction id="north4" type="dead_end" x="875.00" y="950.00" incLanes="c4r4-north4_0" intLanes="" shape="875.00,950.00 878.20,950.00 875.00,950.00"/>
    <junction id="south0" type="dead_end" x="75.00" y="0.00" incLanes="c0r0-south0_0" intLanes="" shape="75.00,0.00 71.80,0.00 75.00,0.00"/>
    <junction id="south1" type="dead_end" x="275.00" y="0.00" incLanes="c1r0-south1_0" intLanes="" shape="275.00,0.00 271.80,0.00 275.00,0.00"/>
    <junction id="south2" type="dead_end" x="475.00" y="0.00" incLanes="c2r0-south2_0" intLanes="" shape="475.00,0.00 471.80,0.00 475.00,0.00"/>
    <junction id="south3" type="dead_end" x="675.00" y="0.00" incLanes="c3r0-south3_0" intLanes="" shape="675.00,0.00 671.80,0.00 675.00,0.00"/>
    <junction id="south4" type="dead_end" x="875.00" y="0.00" incLanes="c4r0-south4_0" intLanes="" shape="875.00,0.00 871.80,0.00 875.00,0.00"/>
    <junction id="west0" type="dead_end" x="0.00" y="75.00" incLanes="c0r0-west0_0 c0r0-west0_1" intLanes="" shape="0.00,75.00 0.00,81.40 0.00,75.00"/>
    <junction id="west1" type="dead_end" x="0.00" y="275.00" incLanes="c0r1-west1_0 c0r1-west1_1" intLanes="" shape="0.00,275.00 0.00,281.40 0.00,275.00"/>
    <junction id="west2" type="dead_end" x="0.00" y="475.00" incLanes="c0r2-west2_0 c0r2-west2_1" intLanes="" shape="0.00,475.00 0.00,481.40 0.00,475.00"/>
    <junction id="west3" type="dead_end" x="0.00" y="675.00" incLanes="c0r3-west3_0 c0r3-west3_1" intLanes="" shape="0.00,675.00 0.00,681.40 0.00,675.00"/>
    <junction id="west4" type="dead_end" x="0.00" y="875.00" incLanes="c0r4-west4_0 c0r4-west4_1" intLanes="" shape="0.00,875.00 0.00,881.40 0.00,875.00"/>

    <junction id=":c0r0_12_0" type="internal" x="74.06" y="79.89" incLanes=":c0r0_2_0 south0-c0r0_0" intLanes=":c0r0_4_0 :c0r0_5_0 :c0r0_6_0 :c0r0_7_0 :c0r0_10_0 :c0r0_11_0"/>
    <junction id=":c0r0_13_0" type="internal" x="75.32" y="72.97" incLanes=":c0r0_5_0 west0-c0r0_0" intLanes=":c0r0_1_0 :c0r0_2_0 :c0r0_7_0 :c0r0_8_0 :c0r0_9_0 :c0r0_10_0"/>
    <junction id=":c0r0_14_0" type="internal" x="75.94" y="70.11" incLanes=":c0r0_8_0 c0r1-c0r0_0" intLanes=":c0r0_0_0 :c0r0_1_0 :c0r0_4_0 :c0r0_5_0 :c0r0_10_0 :c0r0_11_0"/>
    <junction id=":c0r0_15_0" type="internal" x="74.68" y="77.03" incLanes=":c0r0_11_0 c1r0-c0r0_0" intLanes=":c0r0_1_0 :c0r0_2_0 :c0r0_3_0 :c0r0_4_0 :c0r0_7_0 :c0r0_8_0"/>
    <junction id=":c0r1_12_0" type="internal" x="74.06" y="279.89" incLanes=":c0r1_2_0 c0r0-c0r1_0" intLanes=":c0r1_4_0 :c0r1_5_0 :c0r1_6_0 :c0r1_7_0 :c0r1_10_0 :c0r1_11_0"/>
    <junction id=":c0r1_13_0" type="internal" x="75.32" y="272.97" incLanes=":c0r1_5_0 west1-c0r1_0" intLanes=":c0r1_1_0 :c0r1_2_0 :c0r1_7_0 :c0r1_8_0 :c0r1_9_0 :c0r1_10_0"/>
    <junction id=":c0r1_14_0" type="internal" x="75.94" y="270.11" incLanes=":c0r1_8_0 c0r2-c0r1_0" intLanes=":c0r1_0_0 :c0r1_1_0 :c0r1_4_0 :c0r1_5_0 :c0r1_10_0 :c0r1_11_0"/>
    <junction id=":c0r1_15_0" type="internal" x="74.68" y="277.03" incLanes=":c0r1_11_0 c1r1-c0r1_0" intLanes=":c0r1_1_0 :c0r1_2_0 :c0r1_3_0 :c0r1_4_0 :c0r1_7_0 :c0r1_8_0"/>
    <junction id=":c0r2_12_0" type="internal" x="74.06" y="479.89" incLanes=":c0r2_2_0 c0r1-c0r2_0" intLanes=":c0r2_4_0 :c0r2_5_0 :c0r2_6_0 :c0r2_7_0 :c0r2_10_0 :c0r2_11_0"/>
    <junction id=":c0r2_13_0" type="internal" x="75.32" y="472.97" incLanes=":c0r2_5_0 west2-c0r2_0" intLanes=":c0r2_1_0 :c0r2_2_0 :c0r2_7_0 :c0r2_8_0 :c0r2_9_0 :c0r2_10_0"/>
    <junction id=":c0r2_14_0" type="internal" x="75.94" y="470.11" incLanes=":c0r2_8_0 c0r3-c0r2_0" intLanes=":c0r2_0_0 :c0r2_1_0 :c0r2_4_0 :c0r2_5_0 :c0r2_10_0 :c0r2_11_0"/>
    <junction id=":c0r2_15_0" type="internal" x="74.68" y="477.03" incLanes=":c0r2_11_0 c1r2-c0r2_0" intLanes=":c0r2_1_0 :c0r2_2_0 :c0r2_3_0 :c0r2_4_0 :c0r2_7_0 :c0r2_8_0"/>
    <junction id=":c0r3_12_0" type="internal" x="74.06" y="679.89" incLanes=":c0r3_2_0 c0r2-c0r3_0" intLanes=":c0r3_4_0 :c0r3_5_0 :c0r3_6_0 :c0r3_7_0 :c0r3_10_0 :c0r3_11_0"/>
    <junction id=":c0r3_13_0" type="internal" x="75.32" y="672.97" incLanes=":c0r3_5_0 west3-c0r3_0" intLanes=":c0r3_1_0 :c0r3_2_0 :c0r3_7_0 :c0r3_8_0 :c0r3_9_0 :c0r3_10_0"/>
    <junction id=":c0r3_14_0" type="internal" x="75.94" y="670.11" incLanes=":c0r3_8_0 c0r4-c0r3_0" intLanes=":c0r3_0_0 :c0r3_1_0 :c0r3_4_0 :c0r3_5_0 :c0r3_10_0 :c0r3_11_0"/>
    <junction id=":c0r3_15_0" type="internal" x="74.68" y="677.03" incLanes=":c0r3_11_0 c1r3-c0r3_0" intLanes=":c0r3_1_0 :c0r3_2_0 :c0r3_3_0 :c0r3_4_0 :c0r3_7_0 :c0r3_8_0"/>
    <junction id=":c0r4_12_0" type="internal" x="74.06" y="879.89" incLanes=":c0r4_2_0 c0r3-c0r4_0" intLanes=":c0r4_4_0 :c0r4_5_0 :c0r4_6_0 :c0r4_7_0 :c0r4_10_0 :c0r4_11_0"/>
    <junction id=":c0r4_13_0" type="internal" x="75.32" y="872.97" incLanes=":c0r4_5_0 west4-c0r4_0" intLanes=":c0r4_1_0 :c0r4_2_0 :c0r4_7_0 :c0r4_8_0 :c0r4_9_0 :c0r4_10_0"/>
    <junction id=":c0r4_14_0" type="internal" x="75.94" y="870.11" incLanes=":c0r4_8_0 north0-c0r4_0" intLanes=":c0r4_0_0 :c0r4_1_0 :c0r4_4_0 :c0r4_5_0 :c0r4_10_0 :c0r4_11_0"/>
    <junction id=":c0r4_15_0" type="internal" x="74.68" y="877.03" incLanes=":c0r4_11_0 c1r4-c0r4_0" intLanes=":c0r4_1_0 :c0r4_2_0 :c0r4_3_0 :c0r4_4_0 :c0r4_7_0 :c0r4_8_0"/>
    <junction id=":c1r0_12_0" type="internal" x="274.06" y="79.89" incLanes=":c1r0_2_0 south1-c1r0_0" intLanes=":c1r0_4_0 :c1r0_5_0 :c1r0_6_0 :c1r0_7_0 :c1r0_10_0 :c1r0_11_0"/>
    <junction id=":c1r0_13_0" type="internal" x="275.32" y="72.97" incLanes=":c1r0_5_0 c0r0-c1r0_0" intLanes=":c1r0_1_0 :c1r0_2_0 :c1r0_7_0 :c1r0_8_0 :c1r0_9_0 :c1r0_10_0"/>
    <junction id=":c1r0_14_0" type="internal" x="275.94" y="70.11" incLanes=":c1r0_8_0 c1r1-c1r0_0" intLanes=":c1r0_0_0 :c1r0_1_0 :c1r0_4_0 :c1r0_5_0 :c1r0_10_0 :c1r0_11_0"/>
    <junction id=":c1r0_15_0" type="internal" x="274.68" y="77.03" incLanes=":c1r0_11_0 c2r0-c1r0_0" intLanes=":c1r0_1_0 :c1r0_2_0 :c1r0_3_0 :c1r0_4_0 :c1r0_7_0 :c1r0_8_0"/>
    <junction id=":c1r1_12_0" type="internal" x="274.06" y="279.89" incLanes=":c1r1_2_0 c1r0-c1r1_0" intLanes=":c1r1_4_0 :c1r1_5_0 :c1r1_6_0 :c1r1_7_0 :c1r1_10_0 :c1r1_11_0"/>
    <junction id=":c1r1_13_0" type="internal" x="275.32" y="272.97" incLanes=":c1r1_5_0 c0r1-c1r1_0" intLanes=":c1r1_1_0 :c1r1_2_0 :c1r1_7_0 :c1r1_8_0 :c1r1_9_0 :c1r1_10_0"/>
    <junction id=":c1r1_14_0" type="internal" x="275.94" y="270.11" incLanes=":c1r1_8_0 c1r2-c1r1_0" intLanes=":c1r1_0_0 :c1r1_1_0 :c1r1_4_0 :c1r1_5_0 :c1r1_10_0 :c1r1_11_0"/>
    <junction id=":c1r1_15_0" type="internal" x="274.68" y="277.03" incLanes=":c1r1_11_0 c2r1-c1r1_0" intLanes=":c1r1_1_0 :c1r1_2_0 :c1r1_3_0 :c1r1_4_0 :c1r1_7_0 :c1r1_8_0"/>
    <junction id=":c1r2_12_0" type="internal" x="274.06" y="479.89" incLanes=":c1r2_2_0 c1r1-c1r2_0" intLanes=":c1r2_4_0 :c1r2_5_0 :c1r2_6_0 :c1r2_7_0 :c1r2_10_0 :c1r2_11_0"/>
    <junction id=":c1r2_13_0" type="internal" x="275.32" y="472.97" incLanes=":c1r2_5_0 c0r2-c1r2_0" intLanes=":c1r2_1_0 :c1r2_2_0 :c1r2_7_0 :c1r2_8_0 :c1r2_9_0 :c1r2_10_0"/>
    <junction id=":c1r2_14_0" type="internal" x="275.94" y="470.11" incLanes=":c1r2_8_0 c1r3-c1r2_0" intLanes=":c1r2_0_0 :c1r2_1_0 :c1r2_4_0 :c1r2_5_0 :c1r2_10_0 :c1r2_11_0"/>
    <junction id=":c1r2_15_0" type="internal" x="274.68" y="477.03" incLanes=":c1r2_11_0 c2r2-c1r2_0" intLanes=":c1r2_1_0 :c1r2_2_0 :c1r2_3_0 :c1r2_4_0 :c1r2_7_0 :c1r2_8_0"/>
    <junction id=":c1r3_12_0" type="internal" x="274.06" y="679.89" incLanes=":c1r3_2_0 c1r2-c1r3_0" intLanes=":c1r3_4_0 :c1r3_5_0 :c1r3_6_0 :c1r3_7_0 :c1r3_10_0 :c1r3_11_0"/>
    <junction id=":c1r3_13_0" type="internal" x="275.32" y="672.97" incLanes=":c1r3_5_0 c0r3-c1r3_0" intLanes=":c1r3_1_0 :c1r3_2_0 :c1r3_7_0 :c1r3_8_0 :c1r3_9_0 :c1r3_10_0"/>
    <junction id=":c1r3_14_0" type="internal" x="275.94" y="670.11" incLanes=":c1r3_8_0 c1r4-c1r3_0" intLanes=":c1r3_0_0 :c1r3_1_0 :c1r3_4_0 :c1r3_5_0 :c1r3_10_0 :c1r3_11_0"/>
    <junction id=":c1r3_15_0" type="internal" x="274.68" y="677.03" incLanes=":c1r3_11_0 c2r3-c1r3_0" intLanes=":c1r3_1_0 :c1r3_2_0 :c1r3_3_0 :c1r3_4_0 :c1r3_7_0 :c1r3_8_0"/>
    <junction id=":c1r4_12_0" type="internal" x="274.06" y="879.89" incLanes=":c1r4_2_0 c1r3-c1r4_0" intLanes=":c1r4_4_0 :c1r4_5_0 :c1r4_6_0 :c1r4_7_0 :c1r4_10_0 :c1r4_11_0"/>
    <junction id=":c1r4_13_0" type="internal" x="275.32" y="872.97" incLanes=":c1r4_5_0 c0r4-c1r4_0" intLanes=":c1r4_1_0 :c1r4_2_0 :c1r4_7_0 :c1r4_8_0 :c1r4_9_0 :c1r4_10_0"/>
    <junction id=":c1r4_14_0" type="internal" x="275.94" y="870.11" incLanes=":c1r4_8_0 north1-c1r4_0" intLanes=":c1r4_0_0 :c1r4_1_0 :c1r4_4_0 :c1r4_5_0 :c1r4_10_0 :c1r4_11_0"/>
    <junction id=":c1r4_15_0" type="internal" x="274.68" y="877.03" incLanes=":c1r4_11_0 c2r4-c1r4_0" intLanes=":c1r4_1_0 :c1r4_2_0 :c1r4_3_0 :c1r4_4_0 :c1r4_7_0 :c1r4_8_0"/>
    <junction id=":c2r0_12_0" type="internal" x="474.06" y="79.89" incLanes=":c2r0_2_0 south2-c2r0_0" intLanes=":c2r0_4_0 :c2r0_5_0 :c2r0_6_0 :c2r0_7_0 :c2r0_10_0 :c2r0_11_0"/>
    <junction id=":c2r0_13_0" type="internal" x="475.32" y="72.97" incLanes=":c2r0_5_0 c1r0-c2r0_0" intLanes=":c2r0_1_0 :c2r0_2_0 :c2r0_7_0 :c2r0_8_0 :c2r0_9_0 :c2r0_10_0"/>
    <junction id=":c2r0_14_0" type="internal" x="475.94" y="70.11" incLanes=":c2r0_8_0 c2r1-c2r0_0" intLanes=":c2r0_0_0 :c2r0_1_0 :c2r0_4_0 :c2r0_5_0 :c2r0_10_0 :c2r0_11_0"/>
    <junction id=":c2r0_15_0" type="internal" x="474.68" y="77.03" incLanes=":c2r0_11_0 c3r0-c2r0_0" intLanes=":c2r0_1_0 :c2r0_2_0 :c2r0_3_0 :c2r0_4_0 :c2r0_7_0 :c2r0_8_0"/>
    <junction id=":c2r1_12_0" type="internal" x="474.06" y="279.89" incLanes=":c2r1_2_0 c2r0-c2r1_0" intLanes=":c2r1_4_0 :c2r1_5_0 :c2r1_6_0 :c2r1_7_0 :c2r1_10_0 :c2r1_11_0"/>
    <junction id=":c2r1_13_0" type="internal" x="475.32" y="272.97" incLanes=":c2r1_5_0 c1r1-c2r1_0" intLanes=":c2r1_1_0 :c2r1_2_0 :c2r1_7_0 :c2r1_8_0 :c2r1_9_0 :c2r1_10_0"/>
    <junction id=":c2r1_14_0" type="internal" x="475.94" y="270.11" incLanes=":c2r1_8_0 c2r2-c2r1_0" intLanes=":c2r1_0_0 :c2r1_1_0 :c2r1_4_0 :c2r1_5_0 :c2r1_10_0 :c2r1_11_0"/>
    <junction id=":c2r1_15_0" type="internal" x="474.68" y="277.03" incLanes=":c2r1_11_0 c3r1-c2r1_0" intLanes=":c2r1_1_0 :c2r1_2_0 :c2r1_3_0 :c2r1_4_0 :c2r1_7_0 :c2r1_8_0"/>
    <junction id=":c2r2_12_0" type="internal" x="474.06" y="479.89" incLanes=":c2r2_2_0 c2r1-c2r2_0" intLanes=":c2r2_4_0 :c2r2_5_0 :c2r2_6_0 :c2r2_7_0 :c2r2_10_0 :c2r2_11_0"/>
    <junction id=":c2r2_13_0" type="internal" x="475.32" y="472.97" incLanes=":c2r2_5_0 c1r2-c2r2_0" intLanes=":c2r2_1_0 :c2r2_2_0 :c2r2_7_0 :c2r2_8_0 :c2r2_9_0 :c2r2_10_0"/>
    <junction id=":c2r2_14_0" type="internal" x="475.94" y="470.11" incLanes=":c2r2_8_0 c2r3-c2r2_0" intLanes=":c2r2_0_0 :c2r2_1_0 :c2r2_4_0 :c2r2_5_0 :c2r2_10_0 :c2r2_11_0"/>
    <junction id=":c2r2_15_0" type="internal" x="474.68" y="477.03" incLanes=":c2r2_11_0 c3r2-c2r2_0" intLanes=":c2r2_1_0 :c2r2_2_0 :c2r2_3_0 :c2r2_4_0 :c2r2_7_0 :c2r2_8_0"/>
    <junction id=":c2r3_12_0" type="internal" x="474.06" y="679.89" incLanes=":c2r3_2_0 c2r2-c2r3_0" intLanes=":c2r3_4_0 :c2r3_5_0 :c2r3_6_0 :c2r3_7_0 :c2r3_10_0 :c2r3_11_0"/>
    <junction id=":c2r3_13_0" type="internal" x="475.32" y="672.97" incLanes=":c2r3_5_0 c1r3-c2r3_0" intLanes=":c2r3_1_0 :c2r3_2_0 :c2r3_7_0 :c2r3_8_0 :c2r3_9_0 :c2r3_10_0"/>
    <junction id=":c2r3_14_0" type="internal" x="475.94" y="670.11" incLanes=":c2r3_8_0 c2r4-c2r3_0" intLanes=":c2r3_0_0 :c2r3_1_0 :c2r3_4_0 :c2r3_5_0 :c2r3_10_0 :c2r3_11_0"/>
    <junction id=":c2r3_15_0" type="internal" x="474.68" y="677.03" incLanes=":c2r3_11_0 c3r3-c2r3_0" intLanes=":c2r3_1_0 :c2r3_2_0 :c2r3_3_0 :c2r3_4_0 :c2r3_7_0 :c2r3_8_0"/>
    <junction id=":c2r4_12_0" type="internal" x="474.06" y="879.89" incLanes=":c2r4_2_0 c2r3-c2r4_0" intLanes=":c2r4_4_0 :c2r4_5_0 :c2r4_6_0 :c2r4_7_0 :c2r4_10_0 :c2r4_11_0"/>
    <junction id=":c2r4_13_0" type="internal" x="475.32" y="872.97" incLanes=":c2r4_5_0 c1r4-c2r4_0" intLanes=":c2r4_1_0 :c2r4_2_0 :c2r4_7_0 :c2r4_8_0 :c2r4_9_0 :c2r4_10_0"/>
    <junction id=":c2r4_14_0" type="internal" x="475.94" y="870.11" incLanes=":c2r4_8_0 north2-c2r4_0" intLanes=":c2r4_0_0 :c2r4_1_0 :c2r4_4_0 :c2r4_5_0 :c2r4_10_0 :c2r4_11_0"/>
    <junction id=":c2r4_15_0" type="internal" x="474.68" y="877.03" incLanes=":c2r4_11_0 c3r4-c2r4_0" intLanes=":c2r4_1_0 :c2r4_2_0 :c2r4_3_0 :c2r4_4_0 :c2r4_7_0 :c2r4_8_0"/>
    <junction id=":c3r0_12_0" type="internal" x="674.06" y="79.89" incLanes=":c3r0_2_0 south3-c3r0_0" intLanes=":c3r0_4_0 :c3r0_5_0 :c3r0_6_0 :c3r0_7_0 :c3r0_10_0 :c3r0_11_0"/>
    <junction id=":c3r0_13_0" type="internal" x="675.32" y="72.97" incLanes=":c3r0_5_0 c2r0-c3r0_0" intLanes=":c3r0_1_0 :c3r0_2_0 :c3r0_7_0 :c3r0_8_0 :c3r0_9_0 :c3r0_10_0"/>
    <junction id=":c3r0_14_0" type="internal" x="675.94" y="70.11" incLanes=":c3r0_8_0 c3r1-c3r0_0" intLanes=":c3r0_0_0 :c3r0_1_0 :c3r0_4_0 :c3r0_5_0 :c3r0_10_0 :c3r0_11_0"/>
    <junction id=":c3r0_15_0" type="internal" x="674.68" y="77.03" incLanes=":c3r0_11_0 c4r0-c3r0_0" intLanes=":c3r0_1_0 :c3r0_2_0 :c3r0_3_0 :c3r0_4_0 :c3r0_7_0 :c3r0_8_0"/>
    <junction id=":c3r1_12_0" type="internal" x="674.06" y="279.89" incLanes=":c3r1_2_0 c3r0-c3r1_0" intLanes=":c3r1_4_0 :c3r1_5_0 :c3r1_6_0 :c3r1_7_0 :c3r1_10_0 :c3r1_11_0"/>
    <junction id=":c3r1_13_0" type="internal" x="675.32" y="272.97" incLanes=":c3r1_5_0 c2r1-c3r1_0" intLanes=":c3r1_1_0 :c3r1_2_0 :c3r1_7_0 :c3r1_8_0 :c3r1_9_0 :c3r1_10_0"/>
    <junction id=":c3r1_14_0" type="internal" x="675.94" y="270.11" incLanes=":c3r1_8_0 c3r2-c3r1_0" intLanes=":c3r1_0_0 :c3r1_1_0 :c3r1_4_0 :c3r1_5_0 :c3r1_10_0 :c3r1_11_0"/>
    <junction id=":c3r1_15_0" type="internal" x="674.68" y="277.03" incLanes=":c3r1_11_0 c4r1-c3r1_0" intLanes=":c3r1_1_0 :c3r1_2_0 :c3r1_3_0 :c3r1_4_0 :c3r1_7_0 :c3r1_8_0"/>
    <junction id=":c3r2_12_0" type="internal" x="674.06" y="479.89" incLanes=":c3r2_2_0 c3r1-c3r2_0" intLanes=":c3r2_4_0 :c3r2_5_0 :c3r2_6_0 :c3r2_7_0 :c3r2_10_0 :c3r2_11_0"/>
    <junction id=":c3r2_13_0" type="internal" x="675.32" y="472.97" incLanes=":c3r2_5_0 c2r2-c3r2_0" intLanes=":c3r2_1_0 :c3r2_2_0 :c3r2_7_0 :c3r2_8_0 :c3r2_9_0 :c3r2_10_0"/>
    <junction id=":c3r2_14_0" type="internal" x="675.94" y="470.11" incLanes=":c3r2_8_0 c3r3-c3r2_0" intLanes=":c3r2_0_0 :c3r2_1_0 :c3r2_4_0 :c3r2_5_0 :c3r2_10_0 :c3r2_11_0"/>
    <junction id=":c3r2_15_0" type="internal" x="674.68" y="477.03" incLanes=":c3r2_11_0 c4r2-c3r2_0" intLanes=":c3r2_1_0 :c3r2_2_0 :c3r2_3_0 :c3r2_4_0 :c3r2_7_0 :c3r2_8_0"/>
    <junction id=":c3r3_12_0" type="internal" x="674.06" y="679.89" incLanes=":c3r3_2_0 c3r2-c3r3_0" intLanes=":c3r3_4_0 :c3r3_5_0 :c3r3_6_0 :c3r3_7_0 :c3r3_10_0 :c3r3_11_0"/>
    <junction id=":c3r3_13_0" type="internal" x="675.32" y="672.97" incLanes=":c3r3_5_0 c2r3-c3r3_0" intLanes=":c3r3_1_0 :c3r3_2_0 :c3r3_7_0 :c3r3_8_0 :c3r3_9_0 :c3r3_10_0"/>
    <junction id=":c3r3_14_0" type="internal" x="675.94" y="670.11" incLanes=":c3r3_8_0 c3r4-c3r3_0" intLanes=":c3r3_0_0 :c3r3_1_0 :c3r3_4_0 :c3r3_5_0 :c3r3_10_0 :c3r3_11_0"/>
    <junction id=":c3r3_15_0" type="internal" x="674.68" y="677.03" incLanes=":c3r3_11_0 c4r3-c3r3_0" intLanes=":c3r3_1_0 :c3r3_2_0 :c3r3_3_0 :c3r3_4_0 :c3r3_7_0 :c3r3_8_0"/>
    <junction id=":c3r4_12_0" type="internal" x="674.06" y="879.89" incLanes=":c3r4_2_0 c3r3-c3r4_0" intLanes=":c3r4_4_0 :c3r4_5_0 :c3r4_6_0 :c3r4_7_0 :c3r4_10_0 :c3r4_11_0"/>
    <junction id=":c3r4_13_0" type="internal" x="675.32" y="872.97" incLanes=":c3r4_5_0 c2r4-c3r4_0" intLanes=":c3r4_1_0 :c3r4_2_0 :c3r4_7_0 :c3r4_8_0 :c3r4_9_0 :c3r4_10_0"/>
    <junction id=":c3r4_14_0" type="internal" x="675.94" y="870.11" incLanes=":c3r4_8_0 north3-c3r4_0" intLanes=":c3r4_0_0 :c3r4_1_0 :c3r4_4_0 :c3r4_5_0 :c3r4_10_0 :c3r4_11_0"/>
    <junction id=":c3r4_15_0" type="internal" x="674.68" y="877.03" incLanes=":c3r4_11_0 c4r4-c3r4_0" intLanes=":c3r4_1_0 :c3r4_2_0 :c3r4_3_0 :c3r4_4_0 :c3r4_7_0 :c3r4_8_0"/>
    <junction id=":c4r0_12_0" type="internal" x="874.06" y="79.89" incLanes=":c4r0_2_0 south4-c4r0_0" intLanes=":c4r0_4_0 :c4r0_5_0 :c4r0_6_0 :c4r0_7_0 :c4r0_10_0 :c4r0_11_0"/>
    <junction id=":c4r0_13_0" type="internal" x="875.32" y="72.97" incLanes=":c4r0_5_0 c3r0-c4r0_0" intLanes=":c4r0_1_0 :c4r0_2_0 :c4r0_7_0 :c4r0_8_0 :c4r0_9_0 :c4r0_10_0"/>
    <junction id=":c4r0_14_0" type="internal" x="875.94" y="70.11" incLanes=":c4r0_8_0 c4r1-c4r0_0" intLanes=":c4r0_0_0 :c4r0_1_0 :c4r0_4_0 :c4r0_5_0 :c4r0_10_0 :c4r0_11_0"/>
    <junction id=":c4r0_15_0" type="internal" x="874.68" y="77.03" incLanes=":c4r0_11_0 east0-c4r0_0" intLanes=":c4r0_1_0 :c4r0_2_0 :c4r0_3_0 :c4r0_4_0 :c4r0_7_0 :c4r0_8_0"/>
    <junction id=":c4r1_12_0" type="internal" x="874.06" y="279.89" incLanes=":c4r1_2_0 c4r0-c4r1_0" intLanes=":c4r1_4_0 :c4r1_5_0 :c4r1_6_0 :c4r1_7_0 :c4r1_10_0 :c4r1_11_0"/>
    <junction id=":c4r1_13_0" type="internal" x="875.32" y="272.97" incLanes=":c4r1_5_0 c3r1-c4r1_0" intLanes=":c4r1_1_0 :c4r1_2_0 :c4r1_7_0 :c4r1_8_0 :c4r1_9_0 :c4r1_10_0"/>
    <junction id=":c4r1_14_0" type="internal" x="875.94" y="270.11" incLanes=":c4r1_8_0 c4r2-c4r1_0" intLanes=":c4r1_0_0 :c4r1_1_0 :c4r1_4_0 :c4r1_5_0 :c4r1_10_0 :c4r1_11_0"/>
    <junction id=":c4r1_15_0" type="internal" x="874.68" y="277.03" incLanes=":c4r1_11_0 east1-c4r1_0" intLanes=":c4r1_1_0 :c4r1_2_0 :c4r1_3_0 :c4r1_4_0 :c4r1_7_0 :c4r1_8_0"/>
    <junction id=":c4r2_12_0" type="internal" x="874.06" y="479.89" incLanes=":c4r2_2_0 c4r1-c4r2_0" intLanes=":c4r2_4_0 :c4r2_5_0 :c4r2_6_0 :c4r2_7_0 :c4r2_10_0 :c4r2_11_0"/>
    <junction id=":c4r2_13_0" type="internal" x="875.32" y="472.97" incLanes=":c4r2_5_0 c3r2-c4r2_0" intLanes=":c4r2_1_0 :c4r2_2_0 :c4r2_7_0 :c4r2_8_0 :c4r2_9_0 :c4r2_10_0"/>
    <junction id=":c4r2_14_0" type="internal" x="875.94" y="470.11" incLanes=":c4r2_8_0 c4r3-c4r2_0" intLanes=":c4r2_0_0 :c4r2_1_0 :c4r2_4_0 :c4r2_5_0 :c4r2_10_0 :c4r2_11_0"/>
    <junction id=":c4r2_15_0" type="internal" x="874.68" y="477.03" incLanes=":c4r2_11_0 east2-c4r2_0" intLanes=":c4r2_1_0 :c4r2_2_0 :c4r2_3_0 :c4r2_4_0 :c4r2_7_0 :c4r2_8_0"/>
    <junction id=":c4r3_12_0" type="internal" x="874.06" y="679.89" incLanes=":c4r3_2_0 c4r2-c4r3_0" intLanes=":c4r3_4_0 :c4r3_5_0 :c4r3_6_0 :c4r3_7_0 :c4r3_10_0 :c4r3_11_0"/>
    <junction id=":c4r3_13_0" type="internal" x="875.32" y="672.97" incLanes=":c4r3_5_0 c3r3-c4r3_0" intLanes=":c4r3_1_0 :c4r3_2_0 :c4r3_7_0 :c4r3_8_0 :c4r3_9_0 :c4r3_10_0"/>
    <junction id=":c4r3_14_0" type="internal" x="875.94" y="670.11" incLanes=":c4r3_8_0 c4r4-c4r3_0" intLanes=":c4r3_0_0 :c4r3_1_0 :c4r3_4_0 :c4r3_5_0 :c4r3_10_0 :c4r3_11_0"/>
    <junction id=":c4r3_15_0" type="internal" x="874.68" y="677.03" incLanes=":c4r3_11_0 east3-c4r3_0" intLanes=":c4r3_1_0 :c4r3_2_0 :c4r3_3_0 :c4r3_4_0 :c4r3_7_0 :c4r3_8_0"/>
    <junction id=":c4r4_12_0" type="internal" x="874.06" y="879.89" incLanes=":c4r4_2_0 c4r3-c4r4_0" intLanes=":c4r4_4_0 :c4r4_5_0 :c4r4_6_0 :c4r4_7_0 :c4r4_10_0 :c4r4_11_0"/>
    <junction id=":c4r4_13_0" type="internal" x="875.32" y="872.97" incLanes=":c4r4_5_0 c3r4-c4r4_0" intLanes=":c4r4_1_0 :c4r4_2_0 :c4r4_7_0 :c4r4_8_0 :c4r4_9_0 :c4r4_10_0"/>
    <junction id=":c4r4_14_0" type="internal" x="875.94" y="870.11" incLanes=":c4r4_8_0 north4-c4r4_0" intLanes=":c4r4_0_0 :c4r4_1_0 :c4r4_4_0 :c4r4_5_0 :c4r4_10_0 :c4r4_11_0"/>
    <junction id=":c4r4_15_0" type="internal" x="874.68" y="877.03" incLanes=":c4r4_11_0 east4-c4r4_0" intLanes=":c4r4_1_0 :c4r4_2_0 :c4r4_3_0 :c4r4_4_0 :c4r4_7_0 :c4r4_8_0"/>

    <connection from="c0r0-c0r1" to="c0r1-c1r1" fromLane="0" toLane="0" via=":c0r1_6_0" tl="c0r1" linkIndex="6" dir="r" state="o"/>
    <connection from="c0r0-c0r1" to="c0r1-c0r2" fromLane="0" toLane="0" via=":c0r1_7_0" tl="c0r1" linkIndex="7" dir="s" state="o"/>
    <connection from="c0r0-c0r1" to="c0r1-west1" fromLane="0" toLane="1" via=":c0r1_8_0" tl="c0r1" linkIndex="8" dir="l" state="o"/>
    <connection from="c0r0-c1r0" to="c1r0-south1" fromLane="0" toLane="0" via=":c1r0_9_0" tl="c1r0" linkIndex="9" dir="r" state="O"/>
    <connection from="c0r0-c1r0" to="c1r0-c2r0" fromLane="0" toLane="0" via=":c1r0_10_0" tl="c1r0" linkIndex="10" dir="s" state="O"/>
    <connection from="c0r0-c1r0" to="c1r0-c1r1" fromLane="1" toLane="0" via=":c1r0_11_0" tl="c1r0" linkIndex="11" dir="l" state="o"/>
    <connection from="c0r1-c0r0" to="c0r0-west0" fromLane="0" toLane="0" via=":c0r0_0_0" tl="c0r0" linkIndex="0" dir="r" state="o"/>
    <connection from="c0r1-c0r0" to="c0r0-south0" fromLane="0" toLane="0" via=":c0r0_1_0" tl="c0r0" linkIndex="1" dir="s" state="o"/>
    <connection from="c0r1-c0r0" to="c0r0-c1r0" fromLane="0" toLane="1" via=":c0r0_2_0" tl="c0r0" linkIndex="2" dir="l" state="o"/>
    <connection from="c0r1-c0r2" to="c0r2-c1r2" fromLane="0" toLane="0" via=":c0r2_6_0" tl="c0r2" linkIndex="6" dir="r" state="o"/>
    <connection from="c0r1-c0r2" to="c0r2-c0r3" fromLane="0" toLane="0" via=":c0r2_7_0" tl="c0r2" linkIndex="7" dir="s" state="o"/>
    <connection from="c0r1-c0r2" to="c0r2-west2" fromLane="0" toLane="1" via=":c0r2_8_0" tl="c0r2" linkIndex="8" dir="l" state="o"/>
    <connection from="c0r1-c1r1" to="c1r1-c1r0" fromLane="0" toLane="0" via=":c1r1_9_0" tl="c1r1" linkIndex="9" dir="r" state="O"/>
    <connection from="c0r1-c1r1" to="c1r1-c2r1" fromLane="0" toLane="0" via=":c1r1_10_0" tl="c1r1" linkIndex="10" dir="s" state="O"/>
    <connection from="c0r1-c1r1" to="c1r1-c1r2" fromLane="1" toLane="0" via=":c1r1_11_0" tl="c1r1" linkIndex="11" dir="l" state="o"/>
    <connection from="c0r2-c0r1" to="c0r1-west1" fromLane="0" toLane="0" via=":c0r1_0_0" tl="c0r1" linkIndex="0" dir="r" state="o"/>
    <connection from="c0r2-c0r1" to="c0r1-c0r0" fromLane="0" toLane="0" via=":c0r1_1_0" tl="c0r1" linkIndex="1" dir="s" state="o"/>
    <connection from="c0r2-c0r1" to="c0r1-c1r1" fromLane="0" toLane="1" via=":c0r1_2_0" tl="c0r1" linkIndex="2" dir="l" state="o"/>
    <connection from="c0r2-c0r3" to="c0r3-c1r3" fromLane="0" toLane="0" via=":c0r3_6_0" tl="c0r3" linkIndex="6" dir="r" state="o"/>
    <connection from="c0r2-c0r3" to="c0r3-c0r4" fromLane="0" toLane="0" via=":c0r3_7_0" tl="c0r3" linkIndex="7" dir="s" state="o"/>
    <connection from="c0r2-c0r3" to="c0r3-west3" fromLane="0" toLane="1" via=":c0r3_8_0" tl="c0r3" linkIndex="8" dir="l" state="o"/>
    <connection from="c0r2-c1r2" to="c1r2-c1r1" fromLane="0" toLane="0" via=":c1r2_9_0" tl="c1r2" linkIndex="9" dir="r" state="O"/>
    <connection from="c0r2-c1r2" to="c1r2-c2r2" fromLane="0" toLane="0" via=":c1r2_10_0" tl="c1r2" linkIndex="10" dir="s" state="O"/>
    <connection from="c0r2-c1r2" to="c1r2-c1r3" fromLane="1" toLane="0" via=":c1r2_11_0" tl="c1r2" linkIndex="11" dir="l" state="o"/>
    <connection from="c0r3-c0r2" to="c0r2-west2" fromLane="0" toLane="0" via=":c0r2_0_0" tl="c0r2" linkIndex="0" dir="r" state="o"/>
    <connection from="c0r3-c0r2" to="c0r2-c0r1" fromLane="0" toLane="0" via=":c0r2_1_0" tl="c0r2" linkIndex="1" dir="s" state="o"/>
    <connection from="c0r3-c0r2" to="c0r2-c1r2" fromLane="0" toLane="1" via=":c0r2_2_0" tl="c0r2" linkIndex="2" dir="l" state="o"/>
    <connection from="c0r3-c0r4" to="c0r4-c1r4" fromLane="0" toLane="0" via=":c0r4_6_0" tl="c0r4" linkIndex="6" dir="r" state="o"/>
    <connection from="c0r3-c0r4" to="c0r4-north0" fromLane="0" toLane="0" via=":c0r4_7_0" tl="c0r4" linkIndex="7" dir="s" state="o"/>
    <connection from="c0r3-c0r4" to="c0r4-west4" fromLane="0" toLane="1" via=":c0r4_8_0" tl="c0r4" linkIndex="8" dir="l" state="o"/>
    <connection from="c0r3-c1r3" to="c1r3-c1r2" fromLane="0" toLane="0" via=":c1r3_9_0" tl="c1r3" linkIndex="9" dir="r" state="O"/>
    <connection from="c0r3-c1r3" to="c1r3-c2r3" fromLane="0" toLane="0" via=":c1r3_10_0" tl="c1r3" linkIndex="10" dir="s" state="O"/>
    <connection from="c0r3-c1r3" to="c1r3-c1r4" fromLane="1" toLane="0" via=":c1r3_11_0" tl="c1r3" linkIndex="11" dir="l" state="o"/>
    <connection from="c0r4-c0r3" to="c0r3-west3" fromLane="0" toLane="0" via=":c0r3_0_0" tl="c0r3" linkIndex="0" dir="r" state="o"/>
    <connection from="c0r4-c0r3" to="c0r3-c0r2" fromLane="0" toLane="0" via=":c0r3_1_0" tl="c0r3" linkIndex="1" dir="s" state="o"/>
    <connection from="c0r4-c0r3" to="c0r3-c1r3" fromLane="0" toLane="1" via=":c0r3_2_0" tl="c0r3" linkIndex="2" dir="l" state="o"/>
    <connection from="c0r4-c1r4" to="c1r4-c1r3" fromLane="0" toLane="0" via=":c1r4_9_0" tl="c1r4" linkIndex="9" dir="r" state="O"/>
    <connection from="c0r4-c1r4" to="c1r4-c2r4" fromLane="0" toLane="0" via=":c1r4_10_0" tl="c1r4" linkIndex="10" dir="s" state="O"/>
    <connection from="c0r4-c1r4" to="c1r4-north1" fromLane="1" toLane="0" via=":c1r4_11_0" tl="c1r4" linkIndex="11" dir="l" state="o"/>
    <connection from="c1r0-c0r0" to="c0r0-c0r1" fromLane="0" toLane="0" via=":c0r0_3_0" tl="c0r0" linkIndex="3" dir="r" state="O"/>
    <connection from="c1r0-c0r0" to="c0r0-west0" fromLane="0" toLane="0" via=":c0r0_4_0" tl="c0r0" linkIndex="4" dir="s" state="O"/>
    <connection from="c1r0-c0r0" to="c0r0-south0" fromLane="1" toLane="0" via=":c0r0_5_0" tl="c0r0" linkIndex="5" dir="l" state="o"/>
    <connection from="c1r0-c1r1" to="c1r1-c2r1" fromLane="0" toLane="0" via=":c1r1_6_0" tl="c1r1" linkIndex="6" dir="r" state="o"/>
    <connection from="c1r0-c1r1" to="c1r1-c1r2" fromLane="0" toLane="0" via=":c1r1_7_0" tl="c1r1" linkIndex="7" dir="s" state="o"/>
    <connection from="c1r0-c1r1" to="c1r1-c0r1" fromLane="0" toLane="1" via=":c1r1_8_0" tl="c1r1" linkIndex="8" dir="l" state="o"/>
    <connection from="c1r0-c2r0" to="c2r0-south2" fromLane="0" toLane="0" via=":c2r0_9_0" tl="c2r0" linkIndex="9" dir="r" state="O"/>
    <connection from="c1r0-c2r0" to="c2r0-c3r0" fromLane="0" toLane="0" via=":c2r0_10_0" tl="c2r0" linkIndex="10" dir="s" state="O"/>
    <connection from="c1r0-c2r0" to="c2r0-c2r1" fromLane="1" toLane="0" via=":c2r0_11_0" tl="c2r0" linkIndex="11" dir="l" state="o"/>
    <connection from="c1r1-c0r1" to="c0r1-c0r2" fromLane="0" toLane="0" via=":c0r1_3_0" tl="c0r1" linkIndex="3" dir="r" state="O"/>
    <connection from="c1r1-c0r1" to="c0r1-west1" fromLane="0" toLane="0" via=":c0r1_4_0" tl="c0r1" linkIndex="4" dir="s" state="O"/>
    <connection from="c1r1-c0r1" to="c0r1-c0r0" fromLane="1" toLane="0" via=":c0r1_5_0" tl="c0r1" linkIndex="5" dir="l" state="o"/>
    <connection from="c1r1-c1r0" to="c1r0-c0r0" fromLane="0" toLane="0" via=":c1r0_0_0" tl="c1r0" linkIndex="0" dir="r" state="o"/>
    <connection from="c1r1-c1r0" to="c1r0-south1" fromLane="0" toLane="0" via=":c1r0_1_0" tl="c1r0" linkIndex="1" dir="s" state="o"/>
    <connection from="c1r1-c1r0" to="c1r0-c2r0" fromLane="0" toLane="1" via=":c1r0_2_0" tl="c1r0" linkIndex="2" dir="l" state="o"/>
    <connection from="c1r1-c1r2" to="c1r2-c2r2" fromLane="0" toLane="0" via=":c1r2_6_0" tl="c1r2" linkIndex="6" dir="r" state="o"/>
    <connection from="c1r1-c1r2" to="c1r2-c1r3" fromLane="0" toLane="0" via=":c1r2_7_0" tl="c1r2" linkIndex="7" dir="s" state="o"/>
    <connection from="c1r1-c1r2" to="c1r2-c0r2" fromLane="0" toLane="1" via=":c1r2_8_0" tl="c1r2" linkIndex="8" dir="l" state="o"/>
    <connection from="c1r1-c2r1" to="c2r1-c2r0" fromLane="0" toLane="0" via=":c2r1_9_0" tl="c2r1" linkIndex="9" dir="r" state="O"/>
    <connection from="c1r1-c2r1" to="c2r1-c3r1" fromLane="0" toLane="0" via=":c2r1_10_0" tl="c2r1" linkIndex="10" dir="s" state="O"/>
    <connection from="c1r1-c2r1" to="c2r1-c2r2" fromLane="1" toLane="0" via=":c2r1_11_0" tl="c2r1" linkIndex="11" dir="l" state="o"/>
    <connection from="c1r2-c0r2" to="c0r2-c0r3" fromLane="0" toLane="0" via=":c0r2_3_0" tl="c0r2" linkIndex="3" dir="r" state="O"/>
    <connection from="c1r2-c0r2" to="c0r2-west2" fromLane="0" toLane="0" via=":c0r2_4_0" tl="c0r2" linkIndex="4" dir="s" state="O"/>
    <connection from="c1r2-c0r2" to="c0r2-c0r1" fromLane="1" toLane="0" via=":c0r2_5_0" tl="c0r2" linkIndex="5" dir="l" state="o"/>
    <connection from="c1r2-c1r1" to="c1r1-c0r1" fromLane="0" toLane="0" via=":c1r1_0_0" tl="c1r1" linkIndex="0" dir="r" state="o"/>
    <connection from="c1r2-c1r1" to="c1r1-c1r0" fromLane="0" toLane="0" via=":c1r1_1_0" tl="c1r1" linkIndex="1" dir="s" state="o"/>
    <connection from="c1r2-c1r1" to="c1r1-c2r1" fromLane="0" toLane="1" via=":c1r1_2_0" tl="c1r1" linkIndex="2" dir="l" state="o"/>
    <connection from="c1r2-c1r3" to="c1r3-c2r3" fromLane="0" toLane="0" via=":c1r3_6_0" tl="c1r3" linkIndex="6" dir="r" state="o"/>
    <connection from="c1r2-c1r3" to="c1r3-c1r4" fromLane="0" toLane="0" via=":c1r3_7_0" tl="c1r3" linkIndex="7" dir="s" state="o"/>
    <connection from="c1r2-c1r3" to="c1r3-c0r3" fromLane="0" toLane="1" via=":c1r3_8_0" tl="c1r3" linkIndex="8" dir="l" state="o"/>
    <connection from="c1r2-c2r2" to="c2r2-c2r1" fromLane="0" toLane="0" via=":c2r2_9_0" tl="c2r2" linkIndex="9" dir="r" state="O"/>
    <connection from="c1r2-c2r2" to="c2r2-c3r2" fromLane="0" toLane="0" via=":c2r2_10_0" tl="c2r2" linkIndex="10" dir="s" state="O"/>
    <connection from="c1r2-c2r2" to="c2r2-c2r3" fromLane="1" toLane="0" via=":c2r2_11_0" tl="c2r2" linkIndex="11" dir="l" state="o"/>
    <connection from="c1r3-c0r3" to="c0r3-c0r4" fromLane="0" toLane="0" via=":c0r3_3_0" tl="c0r3" linkIndex="3" dir="r" state="O"/>
    <connection from="c1r3-c0r3" to="c0r3-west3" fromLane="0" toLane="0" via=":c0r3_4_0" tl="c0r3" linkIndex="4" dir="s" state="O"/>
    <connection from="c1r3-c0r3" to="c0r3-c0r2" fromLane="1" toLane="0" via=":c0r3_5_0" tl="c0r3" linkIndex="5" dir="l" state="o"/>
    <connection from="c1r3-c1r2" to="c1r2-c0r2" fromLane="0" toLane="0" via=":c1r2_0_0" tl="c1r2" linkIndex="0" dir="r" state="o"/>
    <connection from="c1r3-c1r2" to="c1r2-c1r1" fromLane="0" toLane="0" via=":c1r2_1_0" tl="c1r2" linkIndex="1" dir="s" state="o"/>
    <connection from="c1r3-c1r2" to="c1r2-c2r2" fromLane="0" toLane="1" via=":c1r2_2_0" tl="c1r2" linkIndex="2" dir="l" state="o"/>
    <connection from="c1r3-c1r4" to="c1r4-c2r4" fromLane="0" toLane="0" via=":c1r4_6_0" tl="c1r4" linkIndex="6" dir="r" state="o"/>
    <connection from="c1r3-c1r4" to="c1r4-north1" fromLane="0" toLane="0" via=":c1r4_7_0" tl="c1r4" linkIndex="7" dir="s" state="o"/>
    <connection from="c1r3-c1r4" to="c1r4-c0r4" fromLane="0" toLane="1" via=":c1r4_8_0" tl="c1r4" linkIndex="8" dir="l" state="o"/>
    <connection from="c1r3-c2r3" to="c2r3-c2r2" fromLane="0" toLane="0" via=":c2r3_9_0" tl="c2r3" linkIndex="9" dir="r" state="O"/>
    <connection from="c1r3-c2r3" to="c2r3-c3r3" fromLane="0" toLane="0" via=":c2r3_10_0" tl="c2r3" linkIndex="10" dir="s" state="O"/>
    <connection from="c1r3-c2r3" to="c2r3-c2r4" fromLane="1" toLane="0" via=":c2r3_11_0" tl="c2r3" linkIndex="11" dir="l" state="o"/>
    <connection from="c1r4-c0r4" to="c0r4-north0" fromLane="0" toLane="0" via=":c0r4_3_0" tl="c0r4" linkIndex="3" dir="r" state="O"/>
    <connection from="c1r4-c0r4" to="c0r4-west4" fromLane="0" toLane="0" via=":c0r4_4_0" tl="c0r4" linkIndex="4" dir="s" state="O"/>
    <connection from="c1r4-c0r4" to="c0r4-c0r3" fromLane="1" toLane="0" via=":c0r4_5_0" tl="c0r4" linkIndex="5" dir="l" state="o"/>
    <connection from="c1r4-c1r3" to="c1r3-c0r3" fromLane="0" toLane="0" via=":c1r3_0_0" tl="c1r3" linkIndex="0" dir="r" state="o"/>
    <connection from="c1r4-c1r3" to="c1r3-c1r2" fromLane="0" toLane="0" via=":c1r3_1_0" tl="c1r3" linkIndex="1" dir="s" state="o"/>
    <connection from="c1r4-c1r3" to="c1r3-c2r3" fromLane="0" toLane="1" via=":c1r3_2_0" tl="c1r3" linkIndex="2" dir="l" state="o"/>
    <connection from="c1r4-c2r4" to="c2r4-c2r3" fromLane="0" toLane="0" via=":c2r4_9_0" tl="c2r4" linkIndex="9" dir="r" state="O"/>
    <connection from="c1r4-c2r4" to="c2r4-c3r4" fromLane="0" toLane="0" via=":c2r4_10_0" tl="c2r4" linkIndex="10" dir="s" state="O"/>
    <connection from="c1r4-c2r4" to="c2r4-north2" fromLane="1" toLane="0" via=":c2r4_11_0" tl="c2r4" linkIndex="11" dir="l" state="o"/>
    <connection from="c2r0-c1r0" to="c1r0-c1r1" fromLane="0" toLane="0" via=":c1r0_3_0" tl="c1r0" linkIndex="3" dir="r" state="O"/>
    <connection from="c2r0-c1r0" to="c1r0-c0r0" fromLane="0" toLane="0" via=":c1r0_4_0" tl="c1r0" linkIndex="4" dir="s" state="O"/>
    <connection from="c2r0-c1r0" to="c1r0-south1" fromLane="1" toLane="0" via=":c1r0_5_0" tl="c1r0" linkIndex="5" dir="l" state="o"/>
    <connection from="c2r0-c2r1" to="c2r1-c3r1" fromLane="0" toLane="0" via=":c2r1_6_0" tl="c2r1" linkIndex="6" dir="r" state="o"/>
    <connection from="c2r0-c2r1" to="c2r1-c2r2" fromLane="0" toLane="0" via=":c2r1_7_0" tl="c2r1" linkIndex="7" dir="s" state="o"/>
    <connection from="c2r0-c2r1" to="c2r1-c1r1" fromLane="0" toLane="1" via=":c2r1_8_0" tl="c2r1" linkIndex="8" dir="l" state="o"/>
    <connection from="c2r0-c3r0" to="c3r0-south3" fromLane="0" toLane="0" via=":c3r0_9_0" tl="c3r0" linkIndex="9" dir="r" state="O"/>
    <connection from="c2r0-c3r0" to="c3r0-c4r0" fromLane="0" toLane="0" via=":c3r0_10_0" tl="c3r0" linkIndex="10" dir="s" state="O"/>
    <connection from="c2r0-c3r0" to="c3r0-c3r1" fromLane="1" toLane="0" via=":c3r0_11_0" tl="c3r0" linkIndex="11" dir="l" state="o"/>
    <connection from="c2r1-c1r1" to="c1r1-c1r2" fromLane="0" toLane="0" via=":c1r1_3_0" tl="c1r1" linkIndex="3" dir="r" state="O"/>
    <connection from="c2r1-c1r1" to="c1r1-c0r1" fromLane="0" toLane="0" via=":c1r1_4_0" tl="c1r1" linkIndex="4" dir="s" state="O"/>
    <connection from="c2r1-c1r1" to="c1r1-c1r0" fromLane="1" toLane="0" via=":c1r1_5_0" tl="c1r1" linkIndex="5" dir="l" state="o"/>
    <connection from="c2r1-c2r0" to="c2r0-c1r0" fromLane="0" toLane="0" via=":c2r0_0_0" tl="c2r0" linkIndex="0" dir="r" state="o"/>
    <connection from="c2r1-c2r0" to="c2r0-south2" fromLane="0" toLane="0" via=":c2r0_1_0" tl="c2r0" linkIndex="1" dir="s" state="o"/>
    <connection from="c2r1-c2r0" to="c2r0-c3r0" fromLane="0" toLane="1" via=":c2r0_2_0" tl="c2r0" linkIndex="2" dir="l" state="o"/>
    <connection from="c2r1-c2r2" to="c2r2-c3r2" fromLane="0" toLane="0" via=":c2r2_6_0" tl="c2r2" linkIndex="6" dir="r" state="o"/>
    <connection from="c2r1-c2r2" to="c2r2-c2r3" fromLane="0" toLane="0" via=":c2r2_7_0" tl="c2r2" linkIndex="7" dir="s" state="o"/>
    <connection from="c2r1-c2r2" to="c2r2-c1r2" fromLane="0" toLane="1" via=":c2r2_8_0" tl="c2r2" linkIndex="8" dir="l" state="o"/>
    <connection from="c2r1-c3r1" to="c3r1-c3r0" fromLane="0" toLane="0" via=":c3r1_9_0" tl="c3r1" linkIndex="9" dir="r" state="O"/>
    <connection from="c2r1-c3r1" to="c3r1-c4r1" fromLane="0" toLane="0" via=":c3r1_10_0" tl="c3r1" linkIndex="10" dir="s" state="O"/>
    <connection from="c2r1-c3r1" to="c3r1-c3r2" fromLane="1" toLane="0" via=":c3r1_11_0" tl="c3r1" linkIndex="11" dir="l" state="o"/>
    <connection from="c2r2-c1r2" to="c1r2-c1r3" fromLane="0" toLane="0" via=":c1r2_3_0" tl="c1r2" linkIndex="3" dir="r" state="O"/>
    <connection from="c2r2-c1r2" to="c1r2-c0r2" fromLane="0" toLane="0" via=":c1r2_4_0" tl="c1r2" linkIndex="4" dir="s" state="O"/>
    <connection from="c2r2-c1r2" to="c1r2-c1r1" fromLane="1" toLane="0" via=":c1r2_5_0" tl="c1r2" linkIndex="5" dir="l" state="o"/>
    <connection from="c2r2-c2r1" to="c2r1-c1r1" fromLane="0" toLane="0" via=":c2r1_0_0" tl="c2r1" linkIndex="0" dir="r" state="o"/>
    <connection from="c2r2-c2r1" to="c2r1-c2r0" fromLane="0" toLane="0" via=":c2r1_1_0" tl="c2r1" linkIndex="1" dir="s" state="o"/>
    <connection from="c2r2-c2r1" to="c2r1-c3r1" fromLane="0" toLane="1" via=":c2r1_2_0" tl="c2r1" linkIndex="2" dir="l" state="o"/>
    <connection from="c2r2-c2r3" to="c2r3-c3r3" fromLane="0" toLane="0" via=":c2r3_6_0" tl="c2r3" linkIndex="6" dir="r" state="o"/>
    <connection from="c2r2-c2r3" to="c2r3-c2r4" fromLane="0" toLane="0" via=":c2r3_7_0" tl="c2r3" linkIndex="7" dir="s" state="o"/>
    <connection from="c2r2-c2r3" to="c2r3-c1r3" fromLane="0" toLane="1" via=":c2r3_8_0" tl="c2r3" linkIndex="8" dir="l" state="o"/>
    <connection from="c2r2-c3r2" to="c3r2-c3r1" fromLane="0" toLane="0" via=":c3r2_9_0" tl="c3r2" linkIndex="9" dir="r" state="O"/>
    <connection from="c2r2-c3r2" to="c3r2-c4r2" fromLane="0" toLane="0" via=":c3r2_10_0" tl="c3r2" linkIndex="10" dir="s" state="O"/>
    <connection from="c2r2-c3r2" to="c3r2-c3r3" fromLane="1" toLane="0" via=":c3r2_11_0" tl="c3r2" linkIndex="11" dir="l" state="o"/>
    <connection from="c2r3-c1r3" to="c1r3-c1r4" fromLane="0" toLane="0" via=":c1r3_3_0" tl="c1r3" linkIndex="3" dir="r" state="O"/>
    <connection from="c2r3-c1r3" to="c1r3-c0r3" fromLane="0" toLane="0" via=":c1r3_4_0" tl="c1r3" linkIndex="4" dir="s" state="O"/>
    <connection from="c2r3-c1r3" to="c1r3-c1r2" fromLane="1" toLane="0" via=":c1r3_5_0" tl="c1r3" linkIndex="5" dir="l" state="o"/>
    <connection from="c2r3-c2r2" to="c2r2-c1r2" fromLane="0" toLane="0" via=":c2r2_0_0" tl="c2r2" linkIndex="0" dir="r" state="o"/>
    <connection from="c2r3-c2r2" to="c2r2-c2r1" fromLane="0" toLane="0" via=":c2r2_1_0" tl="c2r2" linkIndex="1" dir="s" state="o"/>
    <connection from="c2r3-c2r2" to="c2r2-c3r2" fromLane="0" toLane="1" via=":c2r2_2_0" tl="c2r2" linkIndex="2" dir="l" state="o"/>
    <connection from="c2r3-c2r4" to="c2r4-c3r4" fromLane="0" toLane="0" via=":c2r4_6_0" tl="c2r4" linkIndex="6" dir="r" state="o"/>
    <connection from="c2r3-c2r4" to="c2r4-north2" fromLane="0" toLane="0" via=":c2r4_7_0" tl="c2r4" linkIndex="7" dir="s" state="o"/>
    <connection from="c2r3-c2r4" to="c2r4-c1r4" fromLane="0" toLane="1" via=":c2r4_8_0" tl="c2r4" linkIndex="8" dir="l" state="o"/>
    <connection from="c2r3-c3r3" to="c3r3-c3r2" fromLane="0" toLane="0" via=":c3r3_9_0" tl="c3r3" linkIndex="9" dir="r" state="O"/>
    <connection from="c2r3-c3r3" to="c3r3-c4r3" fromLane="0" toLane="0" via=":c3r3_10_0" tl="c3r3" linkIndex="10" dir="s" state="O"/>
    <connection from="c2r3-c3r3" to="c3r3-c3r4" fromLane="1" toLane="0" via=":c3r3_11_0" tl="c3r3" linkIndex="11" dir="l" state="o"/>
    <connection from="c2r4-c1r4" to="c1r4-north1" fromLane="0" toLane="0" via=":c1r4_3_0" tl="c1r4" linkIndex="3" dir="r" state="O"/>
    <connection from="c2r4-c1r4" to="c1r4-c0r4" fromLane="0" toLane="0" via=":c1r4_4_0" tl="c1r4" linkIndex="4" dir="s" state="O"/>
    <connection from="c2r4-c1r4" to="c1r4-c1r3" fromLane="1" toLane="0" via=":c1r4_5_0" tl="c1r4" linkIndex="5" dir="l" state="o"/>
    <connection from="c2r4-c2r3" to="c2r3-c1r3" fromLane="0" toLane="0" via=":c2r3_0_0" tl="c2r3" linkIndex="0" dir="r" state="o"/>
    <connection from="c2r4-c2r3" to="c2r3-c2r2" fromLane="0" toLane="0" via=":c2r3_1_0" tl="c2r3" linkIndex="1" dir="s" state="o"/>
    <connection from="c2r4-c2r3" to="c2r3-c3r3" fromLane="0" toLane="1" via=":c2r3_2_0" tl="c2r3" linkIndex="2" dir="l" state="o"/>
    <connection from="c2r4-c3r4" to="c3r4-c3r3" fromLane="0" toLane="0" via=":c3r4_9_0" tl="c3r4" linkIndex="9" dir="r" state="O"/>
    <connection from="c2r4-c3r4" to="c3r4-c4r4" fromLane="0" toLane="0" via=":c3r4_10_0" tl="c3r4" linkIndex="10" dir="s" state="O"/>
    <connection from="c2r4-c3r4" to="c3r4-north3" fromLane="1" toLane="0" via=":c3r4_11_0" tl="c3r4" linkIndex="11" dir="l" state="o"/>
    <connection from="c3r0-c2r0" to="c2r0-c2r1" fromLane="0" toLane="0" via=":c2r0_3_0" tl="c2r0" linkIndex="3" dir="r" state="O"/>
    <connection from="c3r0-c2r0" to="c2r0-c1r0" fromLane="0" toLane="0" via=":c2r0_4_0" tl="c2r0" linkIndex="4" dir="s" state="O"/>
    <connection from="c3r0-c2r0" to="c2r0-south2" fromLane="1" toLane="0" via=":c2r0_5_0" tl="c2r0" linkIndex="5" dir="l" state="o"/>
    <connection from="c3r0-c3r1" to="c3r1-c4r1" fromLane="0" toLane="0" via=":c3r1_6_0" tl="c3r1" linkIndex="6" dir="r" state="o"/>
    <connection from="c3r0-c3r1" to="c3r1-c3r2" fromLane="0" toLane="0" via=":c3r1_7_0" tl="c3r1" linkIndex="7" dir="s" state="o"/>
    <connection from="c3r0-c3r1" to="c3r1-c2r1" fromLane="0" toLane="1" via=":c3r1_8_0" tl="c3r1" linkIndex="8" dir="l" state="o"/>
    <connection from="c3r0-c4r0" to="c4r0-south4" fromLane="0" toLane="0" via=":c4r0_9_0" tl="c4r0" linkIndex="9" dir="r" state="O"/>
    <connection from="c3r0-c4r0" to="c4r0-east0" fromLane="0" toLane="0" via=":c4r0_10_0" tl="c4r0" linkIndex="10" dir="s" state="O"/>
    <connection from="c3r0-c4r0" to="c4r0-c4r1" fromLane="1" toLane="0" via=":c4r0_11_0" tl="c4r0" linkIndex="11" dir="l" state="o"/>
    <connection from="c3r1-c2r1" to="c2r1-c2r2" fromLane="0" toLane="0" via=":c2r1_3_0" tl="c2r1" linkIndex="3" dir="r" state="O"/>
    <connection from="c3r1-c2r1" to="c2r1-c1r1" fromLane="0" toLane="0" via=":c2r1_4_0" tl="c2r1" linkIndex="4" dir="s" state="O"/>
    <connection from="c3r1-c2r1" to="c2r1-c2r0" fromLane="1" toLane="0" via=":c2r1_5_0" tl="c2r1" linkIndex="5" dir="l" state="o"/>
    <connection from="c3r1-c3r0" to="c3r0-c2r0" fromLane="0" toLane="0" via=":c3r0_0_0" tl="c3r0" linkIndex="0" dir="r" state="o"/>
    <connection from="c3r1-c3r0" to="c3r0-south3" fromLane="0" toLane="0" via=":c3r0_1_0" tl="c3r0" linkIndex="1" dir="s" state="o"/>
    <connection from="c3r1-c3r0" to="c3r0-c4r0" fromLane="0" toLane="1" via=":c3r0_2_0" tl="c3r0" linkIndex="2" dir="l" state="o"/>
    <connection from="c3r1-c3r2" to="c3r2-c4r2" fromLane="0" toLane="0" via=":c3r2_6_0" tl="c3r2" linkIndex="6" dir="r" state="o"/>
    <connection from="c3r1-c3r2" to="c3r2-c3r3" fromLane="0" toLane="0" via=":c3r2_7_0" tl="c3r2" linkIndex="7" dir="s" state="o"/>
    <connection from="c3r1-c3r2" to="c3r2-c2r2" fromLane="0" toLane="1" via=":c3r2_8_0" tl="c3r2" linkIndex="8" dir="l" state="o"/>
    <connection from="c3r1-c4r1" to="c4r1-c4r0" fromLane="0" toLane="0" via=":c4r1_9_0" tl="c4r1" linkIndex="9" dir="r" state="O"/>
    <connection from="c3r1-c4r1" to="c4r1-east1" fromLane="0" toLane="0" via=":c4r1_10_0" tl="c4r1" linkIndex="10" dir="s" state="O"/>
    <connection from="c3r1-c4r1" to="c4r1-c4r2" fromLane="1" toLane="0" via=":c4r1_11_0" tl="c4r1" linkIndex="11" dir="l" state="o"/>
    <connection from="c3r2-c2r2" to="c2r2-c2r3" fromLane="0" toLane="0" via=":c2r2_3_0" tl="c2r2" linkIndex="3" dir="r" state="O"/>
    <connection from="c3r2-c2r2" to="c2r2-c1r2" fromLane="0" toLane="0" via=":c2r2_4_0" tl="c2r2" linkIndex="4" dir="s" state="O"/>
    <connection from="c3r2-c2r2" to="c2r2-c2r1" fromLane="1" toLane="0" via=":c2r2_5_0" tl="c2r2" linkIndex="5" dir="l" state="o"/>
    <connection from="c3r2-c3r1" to="c3r1-c2r1" fromLane="0" toLane="0" via=":c3r1_0_0" tl="c3r1" linkIndex="0" dir="r" state="o"/>
    <connection from="c3r2-c3r1" to="c3r1-c3r0" fromLane="0" toLane="0" via=":c3r1_1_0" tl="c3r1" linkIndex="1" dir="s" state="o"/>
    <connection from="c3r2-c3r1" to="c3r1-c4r1" fromLane="0" toLane="1" via=":c3r1_2_0" tl="c3r1" linkIndex="2" dir="l" state="o"/>
    <connection from="c3r2-c3r3" to="c3r3-c4r3" fromLane="0" toLane="0" via=":c3r3_6_0" tl="c3r3" linkIndex="6" dir="r" state="o"/>
    <connection from="c3r2-c3r3" to="c3r3-c3r4" fromLane="0" toLane="0" via=":c3r3_7_0" tl="c3r3" linkIndex="7" dir="s" state="o"/>
    <connection from="c3r2-c3r3" to="c3r3-c2r3" fromLane="0" toLane="1" via=":c3r3_8_0" tl="c3r3" linkIndex="8" dir="l" state="o"/>
    <connection from="c3r2-c4r2" to="c4r2-c4r1" fromLane="0" toLane="0" via=":c4r2_9_0" tl="c4r2" linkIndex="9" dir="r" state="O"/>
    <connection from="c3r2-c4r2" to="c4r2-east2" fromLane="0" toLane="0" via=":c4r2_10_0" tl="c4r2" linkIndex="10" dir="s" state="O"/>
    <connection from="c3r2-c4r2" to="c4r2-c4r3" fromLane="1" toLane="0" via=":c4r2_11_0" tl="c4r2" linkIndex="11" dir="l" state="o"/>
    <connection from="c3r3-c2r3" to="c2r3-c2r4" fromLane="0" toLane="0" via=":c2r3_3_0" tl="c2r3" linkIndex="3" dir="r" state="O"/>
    <connection from="c3r3-c2r3" to="c2r3-c1r3" fromLane="0" toLane="0" via=":c2r3_4_0" tl="c2r3" linkIndex="4" dir="s" state="O"/>
    <connection from="c3r3-c2r3" to="c2r3-c2r2" fromLane="1" toLane="0" via=":c2r3_5_0" tl="c2r3" linkIndex="5" dir="l" state="o"/>
    <connection from="c3r3-c3r2" to="c3r2-c2r2" fromLane="0" toLane="0" via=":c3r2_0_0" tl="c3r2" linkIndex="0" dir="r" state="o"/>
    <connection from="c3r3-c3r2" to="c3r2-c3r1" fromLane="0" toLane="0" via=":c3r2_1_0" tl="c3r2" linkIndex="1" dir="s" state="o"/>
    <connection from="c3r3-c3r2" to="c3r2-c4r2" fromLane="0" toLane="1" via=":c3r2_2_0" tl="c3r2" linkIndex="2" dir="l" state="o"/>
    <connection from="c3r3-c3r4" to="c3r4-c4r4" fromLane="0" toLane="0" via=":c3r4_6_0" tl="c3r4" linkIndex="6" dir="r" state="o"/>
    <connection from="c3r3-c3r4" to="c3r4-north3" fromLane="0" toLane="0" via=":c3r4_7_0" tl="c3r4" linkIndex="7" dir="s" state="o"/>
    <connection from="c3r3-c3r4" to="c3r4-c2r4" fromLane="0" toLane="1" via=":c3r4_8_0" tl="c3r4" linkIndex="8" dir="l" state="o"/>
    <connection from="c3r3-c4r3" to="c4r3-c4r2" fromLane="0" toLane="0" via=":c4r3_9_0" tl="c4r3" linkIndex="9" dir="r" state="O"/>
    <connection from="c3r3-c4r3" to="c4r3-east3" fromLane="0" toLane="0" via=":c4r3_10_0" tl="c4r3" linkIndex="10" dir="s" state="O"/>
    <connection from="c3r3-c4r3" to="c4r3-c4r4" fromLane="1" toLane="0" via=":c4r3_11_0" tl="c4r3" linkIndex="11" dir="l" state="o"/>
    <connection from="c3r4-c2r4" to="c2r4-north2" fromLane="0" toLane="0" via=":c2r4_3_0" tl="c2r4" linkIndex="3" dir="r" state="O"/>
    <connection from="c3r4-c2r4" to="c2r4-c1r4" fromLane="0" toLane="0" via=":c2r4_4_0" tl="c2r4" linkIndex="4" dir="s" state="O"/>
    <connection from="c3r4-c2r4" to="c2r4-c2r3" fromLane="1" toLane="0" via=":c2r4_5_0" tl="c2r4" linkIndex="5" dir="l" state="o"/>
    <connection from="c3r4-c3r3" to="c3r3-c2r3" fromLane="0" toLane="0" via=":c3r3_0_0" tl="c3r3" linkIndex="0" dir="r" state="o"/>
    <connection from="c3r4-c3r3" to="c3r3-c3r2" fromLane="0" toLane="0" via=":c3r3_1_0" tl="c3r3" linkIndex="1" dir="s" state="o"/>
    <connection from="c3r4-c3r3" to="c3r3-c4r3" fromLane="0" toLane="1" via=":c3r3_2_0" tl="c3r3" linkIndex="2" dir="l" state="o"/>
    <connection from="c3r4-c4r4" to="c4r4-c4r3" fromLane="0" toLane="0" via=":c4r4_9_0" tl="c4r4" linkIndex="9" dir="r" state="O"/>
    <connection from="c3r4-c4r4" to="c4r4-east4" fromLane="0" toLane="0" via=":c4r4_10_0" tl="c4r4" linkIndex="10" dir="s" state="O"/>
    <connection from="c3r4-c4r4" to="c4r4-north4" fromLane="1" toLane="0" via=":c4r4_11_0" tl="c4r4" linkIndex="11" dir="l" state="o"/>
    <connection from="c4r0-c3r0" to="c3r0-c3r1" fromLane="0" toLane="0" via=":c3r0_3_0" tl="c3r0" linkIndex="3" dir="r" state="O"/>
    <connection from="c4r0-c3r0" to="c3r0-c2r0" fromLane="0" toLane="0" via=":c3r0_4_0" tl="c3r0" linkIndex="4" dir="s" state="O"/>
    <connection from="c4r0-c3r0" to="c3r0-south3" fromLane="1" toLane="0" via=":c3r0_5_0" tl="c3r0" linkIndex="5" dir="l" state="o"/>
    <connection from="c4r0-c4r1" to="c4r1-east1" fromLane="0" toLane="0" via=":c4r1_6_0" tl="c4r1" linkIndex="6" dir="r" state="o"/>
    <connection from="c4r0-c4r1" to="c4r1-c4r2" fromLane="0" toLane="0" via=":c4r1_7_0" tl="c4r1" linkIndex="7" dir="s" state="o"/>
    <connection from="c4r0-c4r1" to="c4r1-c3r1" fromLane="0" toLane="1" via=":c4r1_8_0" tl="c4r1" linkIndex="8" dir="l" state="o"/>
    <connection from="c4r1-c3r1" to="c3r1-c3r2" fromLane="0" toLane="0" via=":c3r1_3_0" tl="c3r1" linkIndex="3" dir="r" state="O"/>
    <connection from="c4r1-c3r1" to="c3r1-c2r1" fromLane="0" toLane="0" via=":c3r1_4_0" tl="c3r1" linkIndex="4" dir="s" state="O"/>
    <connection from="c4r1-c3r1" to="c3r1-c3r0" fromLane="1" toLane="0" via=":c3r1_5_0" tl="c3r1" linkIndex="5" dir="l" state="o"/>
    <connection from="c4r1-c4r0" to="c4r0-c3r0" fromLane="0" toLane="0" via=":c4r0_0_0" tl="c4r0" linkIndex="0" dir="r" state="o"/>
    <connection from="c4r1-c4r0" to="c4r0-south4" fromLane="0" toLane="0" via=":c4r0_1_0" tl="c4r0" linkIndex="1" dir="s" state="o"/>
    <connection from="c4r1-c4r0" to="c4r0-east0" fromLane="0" toLane="1" via=":c4r0_2_0" tl="c4r0" linkIndex="2" dir="l" state="o"/>
    <connection from="c4r1-c4r2" to="c4r2-east2" fromLane="0" toLane="0" via=":c4r2_6_0" tl="c4r2" linkIndex="6" dir="r" state="o"/>
    <connection from="c4r1-c4r2" to="c4r2-c4r3" fromLane="0" toLane="0" via=":c4r2_7_0" tl="c4r2" linkIndex="7" dir="s" state="o"/>
    <connection from="c4r1-c4r2" to="c4r2-c3r2" fromLane="0" toLane="1" via=":c4r2_8_0" tl="c4r2" linkIndex="8" dir="l" state="o"/>
    <connection from="c4r2-c3r2" to="c3r2-c3r3" fromLane="0" toLane="0" via=":c3r2_3_0" tl="c3r2" linkIndex="3" dir="r" state="O"/>
    <connection from="c4r2-c3r2" to="c3r2-c2r2" fromLane="0" toLane="0" via=":c3r2_4_0" tl="c3r2" linkIndex="4" dir="s" state="O"/>
    <connection from="c4r2-c3r2" to="c3r2-c3r1" fromLane="1" toLane="0" via=":c3r2_5_0" tl="c3r2" linkIndex="5" dir="l" state="o"/>
    <connection from="c4r2-c4r1" to="c4r1-c3r1" fromLane="0" toLane="0" via=":c4r1_0_0" tl="c4r1" linkIndex="0" dir="r" state="o"/>
    <connection from="c4r2-c4r1" to="c4r1-c4r0" fromLane="0" toLane="0" via=":c4r1_1_0" tl="c4r1" linkIndex="1" dir="s" state="o"/>
    <connection from="c4r2-c4r1" to="c4r1-east1" fromLane="0" toLane="1" via=":c4r1_2_0" tl="c4r1" linkIndex="2" dir="l" state="o"/>
    <connection from="c4r2-c4r3" to="c4r3-east3" fromLane="0" toLane="0" via=":c4r3_6_0" tl="c4r3" linkIndex="6" dir="r" state="o"/>
    <connection from="c4r2-c4r3" to="c4r3-c4r4" fromLane="0" toLane="0" via=":c4r3_7_0" tl="c4r3" linkIndex="7" dir="s" state="o"/>
    <connection from="c4r2-c4r3" to="c4r3-c3r3" fromLane="0" toLane="1" via=":c4r3_8_0" tl="c4r3" linkIndex="8" dir="l" state="o"/>
    <connection from="c4r3-c3r3" to="c3r3-c3r4" fromLane="0" toLane="0" via=":c3r3_3_0" tl="c3r3" linkIndex="3" dir="r" state="O"/>
    <connection from="c4r3-c3r3" to="c3r3-c2r3" fromLane="0" toLane="0" via=":c3r3_4_0" tl="c3r3" linkIndex="4" dir="s" state="O"/>
    <connection from="c4r3-c3r3" to="c3r3-c3r2" fromLane="1" toLane="0" via=":c3r3_5_0" tl="c3r3" linkIndex="5" dir="l" state="o"/>
    <connection from="c4r3-c4r2" to="c4r2-c3r2" fromLane="0" toLane="0" via=":c4r2_0_0" tl="c4r2" linkIndex="0" dir="r" state="o"/>
    <connection from="c4r3-c4r2" to="c4r2-c4r1" fromLane="0" toLane="0" via=":c4r2_1_0" tl="c4r2" linkIndex="1" dir="s" state="o"/>
    <connection from="c4r3-c4r2" to="c4r2-east2" fromLane="0" toLane="1" via=":c4r2_2_0" tl="c4r2" linkIndex="2" dir="l" state="o"/>
    <connection from="c4r3-c4r4" to="c4r4-east4" fromLane="0" toLane="0" via=":c4r4_6_0" tl="c4r4" linkIndex="6" dir="r" state="o"/>
    <connection from="c4r3-c4r4" to="c4r4-north4" fromLane="0" toLane="0" via=":c4r4_7_0" tl="c4r4" linkIndex="7" dir="s" state="o"/>
    <connection from="c4r3-c4r4" to="c4r4-c3r4" fromLane="0" toLane="1" via=":c4r4_8_0" tl="c4r4" linkIndex="8" dir="l" state="o"/>
    <connection from="c4r4-c3r4" to="c3r4-north3" fromLane="0" toLane="0" via=":c3r4_3_0" tl="c3r4" linkIndex="3" dir="r" state="O"/>
    <connection from="c4r4-c3r4" to="c3r4-c2r4" fromLane="0" toLane="0" via=":c3r4_4_0" tl="c3r4" linkIndex="4" dir="s" state="O"/>
    <connection from="c4r4-c3r4" to="c3r4-c3r3" fromLane="1" toLane="0" via=":c3r4_5_0" tl="c3r4" linkIndex="5" dir="l" state="o"/>
    <connection from="c4r4-c4r3" to="c4r3-c3r3" fromLane="0" toLane="0" via=":c4r3_0_0" tl="c4r3" linkIndex="0" dir="r" state="o"/>
    <connection from="c4r4-c4r3" to="c4r3-c4r2" fromLane="0" toLane="0" via=":c4r3_1_0" tl="c4r3" linkIndex="1" dir="s" state="o"/>
    <connection from="c4r4-c4r3" to="c4r3-east3" fromLane="0" toLane="1" via=":c4r3_2_0" tl="c4r3" linkIndex="2" dir="l" state="o"/>
    <connection from="east0-c4r0" to="c4r0-c4r1" fromLane="0" toLane="0" via=":c4r0_3_0" tl="c4r0" linkIndex="3" dir="r" state="O"/>
    <connection from="east0-c4r0" to="c4r0-c3r0" fromLane="0" toLane="0" via=":c4r0_4_0" tl="c4r0" linkIndex="4" dir="s" state="O"/>
    <connection from="east0-c4r0" to="c4r0-south4" fromLane="1" toLane="0" via=":c4r0_5_0" tl="c4r0" linkIndex="5" dir="l" state="o"/>
    <connection from="east1-c4r1" to="c4r1-c4r2" fromLane="0" toLane="0" via=":c4r1_3_0" tl="c4r1" linkIndex="3" dir="r" state="O"/>
    <connection from="east1-c4r1" to="c4r1-c3r1" fromLane="0" toLane="0" via=":c4r1_4_0" tl="c4r1" linkIndex="4" dir="s" state="O"/>
    <connection from="east1-c4r1" to="c4r1-c4r0" fromLane="1" toLane="0" via=":c4r1_5_0" tl="c4r1" linkIndex="5" dir="l" state="o"/>
    <connection from="east2-c4r2" to="c4r2-c4r3" fromLane="0" toLane="0" via=":c4r2_3_0" tl="c4r2" linkIndex="3" dir="r" state="O"/>
    <connection from="east2-c4r2" to="c4r2-c3r2" fromLane="0" toLane="0" via=":c4r2_4_0" tl="c4r2" linkIndex="4" dir="s" state="O"/>
    <connection from="east2-c4r2" to="c4r2-c4r1" fromLane="1" toLane="0" via=":c4r2_5_0" tl="c4r2" linkIndex="5" dir="l" state="o"/>
    <connection from="east3-c4r3" to="c4r3-c4r4" fromLane="0" toLane="0" via=":c4r3_3_0" tl="c4r3" linkIndex="3" dir="r" state="O"/>
    <connection from="east3-c4r3" to="c4r3-c3r3" fromLane="0" toLane="0" via=":c4r3_4_0" tl="c4r3" linkIndex="4" dir="s" state="O"/>
    <connection from="east3-c4r3" to="c4r3-c4r2" fromLane="1" toLane="0" via=":c4r3_5_0" tl="c4r3" linkIndex="5" dir="l" state="o"/>
    <connection from="east4-c4r4" to="c4r4-north4" fromLane="0" toLane="0" via=":c4r4_3_0" tl="c4r4" linkIndex="3" dir="r" state="O"/>
    <connection from="east4-c4r4" to="c4r4-c3r4" fromLane="0" toLane="0" via=":c4r4_4_0" tl="c4r4" linkIndex="4" dir="s" state="O"/>
    <connection from="east4-c4r4" to="c4r4-c4r3" fromLane="1" toLane="0" via=":c4r4_5_0" tl="c4r4" linkIndex="5" dir="l" state="o"/>
    <connection from="north0-c0r4" to="c0r4-west4" fromLane="0" toLane="0" via=":c0r4_0_0" tl="c0r4" linkIndex="0" dir="r" state="o"/>
    <connection from="north0-c0r4" to="c0r4-c0r3" fromLane="0" toLane="0" via=":c0r4_1_0" tl="c0r4" linkIndex="1" dir="s" state="o"/>
    <connection from="north0-c0r4" to="c0r4-c1r4" fromLane="0" toLane="1" via=":c0r4_2_0" tl="c0r4" linkIndex="2" dir="l" state="o"/>
    <connection from="north1-c1r4" to="c1r4-c0r4" fromLane="0" toLane="0" via=":c1r4_0_0" tl="c1r4" linkIndex="0" dir="r" state="o"/>
    <connection from="north1-c1r4" to="c1r4-c1r3" fromLane="0" toLane="0" via=":c1r4_1_0" tl="c1r4" linkIndex="1" dir="s" state="o"/>
    <connection from="north1-c1r4" to="c1r4-c2r4" fromLane="0" toLane="1" via=":c1r4_2_0" tl="c1r4" linkIndex="2" dir="l" state="o"/>
    <connection from="north2-c2r4" to="c2r4-c1r4" fromLane="0" toLane="0" via=":c2r4_0_0" tl="c2r4" linkIndex="0" dir="r" state="o"/>
    <connection from="north2-c2r4" to="c2r4-c2r3" fromLane="0" toLane="0" via=":c2r4_1_0" tl="c2r4" linkIndex="1" dir="s" state="o"/>
    <connection from="north2-c2r4" to="c2r4-c3r4" fromLane="0" toLane="1" via=":c2r4_2_0" tl="c2r4" linkIndex="2" dir="l" state="o"/>
    <connection from="north3-c3r4" to="c3r4-c2r4" fromLane="0" toLane="0" via=":c3r4_0_0" tl="c3r4" linkIndex="0" dir="r" state="o"/>
    <connection from="north3-c3r4" to="c3r4-c3r3" fromLane="0" toLane="0" via=":c3r4_1_0" tl="c3r4" linkIndex="1" dir="s" state="o"/>
    <connection from="north3-c3r4" to="c3r4-c4r4" fromLane="0" toLane="1" via=":c3r4_2_0" tl="c3r4" linkIndex="2" dir="l" state="o"/>
    <connection from="north4-c4r4" to="c4r4-c3r4" fromLane="0" toLane="0" via=":c4r4_0_0" tl="c4r4" linkIndex="0" dir="r" state="o"/>
    <connection from="north4-c4r4" to="c4r4-c4r3" fromLane="0" toLane="0" via=":c4r4_1_0" tl="c4r4" linkIndex="1" dir="s" state="o"/>
    <connection from="north4-c4r4" to="c4r4-east4" fromLane="0" toLane="1" via=":c4r4_2_0" tl="c4r4" linkIndex="2" dir="l" state="o"/>
    <connection from="south0-c0r0" to="c0r0-c1r0" fromLane="0" toLane="0" via=":c0r0_6_0" tl="c0r0" linkIndex="6" dir="r" state="o"/>
    <connection from="south0-c0r0" to="c0r0-c0r1" fromLane="0" toLane="0" via=":c0r0_7_0" tl="c0r0" linkIndex="7" dir="s" state="o"/>
    <connection from="south0-c0r0" to="c0r0-west0" fromLane="0" toLane="1" via=":c0r0_8_0" tl="c0r0" linkIndex="8" dir="l" state="o"/>
    <connection from="south1-c1r0" to="c1r0-c2r0" fromLane="0" toLane="0" via=":c1r0_6_0" tl="c1r0" linkIndex="6" dir="r" state="o"/>
    <connection from="south1-c1r0" to="c1r0-c1r1" fromLane="0" toLane="0" via=":c1r0_7_0" tl="c1r0" linkIndex="7" dir="s" state="o"/>
    <connection from="south1-c1r0" to="c1r0-c0r0" fromLane="0" toLane="1" via=":c1r0_8_0" tl="c1r0" linkIndex="8" dir="l" state="o"/>
    <connection from="south2-c2r0" to="c2r0-c3r0" fromLane="0" toLane="0" via=":c2r0_6_0" tl="c2r0" linkIndex="6" dir="r" state="o"/>
    <connection from="south2-c2r0" to="c2r0-c2r1" fromLane="0" toLane="0" via=":c2r0_7_0" tl="c2r0" linkIndex="7" dir="s" state="o"/>
    <connection from="south2-c2r0" to="c2r0-c1r0" fromLane="0" toLane="1" via=":c2r0_8_0" tl="c2r0" linkIndex="8" dir="l" state="o"/>
    <connection from="south3-c3r0" to="c3r0-c4r0" fromLane="0" toLane="0" via=":c3r0_6_0" tl="c3r0" linkIndex="6" dir="r" state="o"/>
    <connection from="south3-c3r0" to="c3r0-c3r1" fromLane="0" toLane="0" via=":c3r0_7_0" tl="c3r0" linkIndex="7" dir="s" state="o"/>
    <connection from="south3-c3r0" to="c3r0-c2r0" fromLane="0" toLane="1" via=":c3r0_8_0" tl="c3r0" linkIndex="8" dir="l" state="o"/>
    <connection from="south4-c4r0" to="c4r0-east0" fromLane="0" toLane="0" via=":c4r0_6_0" tl="c4r0" linkIndex="6" dir="r" state="o"/>
    <connection from="south4-c4r0" to="c4r0-c4r1" fromLane="0" toLane="0" via=":c4r0_7_0" tl="c4r0" linkIndex="7" dir="s" state="o"/>
    <connection from="south4-c4r0" to="c4r0-c3r0" fromLane="0" toLane="1" via=":c4r0_8_0" tl="c4r0" linkIndex="8" dir="l" state="o"/>
    <connection from="west0-c0r0" to="c0r0-south0" fromLane="0" toLane="0" via=":c0r0_9_0" tl="c0r0" linkIndex="9" dir="r" state="O"/>
    <connection from="west0-c0r0" to="c0r0-c1r0" fromLane="0" toLane="0" via=":c0r0_10_0" tl="c0r0" linkIndex="10" dir="s" state="O"/>
    <connection from="west0-c0r0" to="c0r0-c0r1" fromLane="1" toLane="0" via=":c0r0_11_0" tl="c0r0" linkIndex="11" dir="l" state="o"/>
    <connection from="west1-c0r1" to="c0r1-c0r0" fromLane="0" toLane="0" via=":c0r1_9_0" tl="c0r1" linkIndex="9" dir="r" state="O"/>
    <connection from="west1-c0r1" to="c0r1-c1r1" fromLane="0" toLane="0" via=":c0r1_10_0" tl="c0r1" linkIndex="10" dir="s" state="O"/>
    <connection from="west1-c0r1" to="c0r1-c0r2" fromLane="1" toLane="0" via=":c0r1_11_0" tl="c0r1" linkIndex="11" dir="l" state="o"/>
    <connection from="west2-c0r2" to="c0r2-c0r1" fromLane="0" toLane="0" via=":c0r2_9_0" tl="c0r2" linkIndex="9" dir="r" state="O"/>
    <connection from="west2-c0r2" to="c0r2-c1r2" fromLane="0" toLane="0" via=":c0r2_10_0" tl="c0r2" linkIndex="10" dir="s" state="O"/>
    <connection from="west2-c0r2" to="c0r2-c0r3" fromLane="1" toLane="0" via=":c0r2_11_0" tl="c0r2" linkIndex="11" dir="l" state="o"/>
    <connection from="west3-c0r3" to="c0r3-c0r2" fromLane="0" toLane="0" via=":c0r3_9_0" tl="c0r3" linkIndex="9" dir="r" state="O"/>
    <connection from="west3-c0r3" to="c0r3-c1r3" fromLane="0" toLane="0" via=":c0r3_10_0" tl="c0r3" linkIndex="10" dir="s" state="O"/>
    <connection from="west3-c0r3" to="c0r3-c0r4" fromLane="1" toLane="0" via=":c0r3_11_0" tl="c0r3" linkIndex="11" dir="l" state="o"/>
    <connection from="west4-c0r4" to="c0r4-c0r3" fromLane="0" toLane="0" via=":c0r4_9_0" tl="c0r4" linkIndex="9" dir="r" state="O"/>
    <connection from="west4-c0r4" to="c0r4-c1r4" fromLane="0" toLane="0" via=":c0r4_10_0" tl="c0r4" linkIndex="10" dir="s" state="O"/>
    <connection from="west4-c0r4" to="c0r4-north0" fromLane="1" toLane="0" via=":c0r4_11_0" tl="c0r4" linkIndex="11" dir="l" state="o"/>

    <connection from=":c0r0_0" to="c0r0-west0" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":c0r0_1" to="c0r0-south0" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":c0r0_2" to="c0r0-c1r0" fromLane="0" toLane="1" via=":c0r0_12_0" dir="l" state="m"/>
    <connection from=":c0r0_12" to="c0r0-c1r0" fromLane="0" toLane="1" dir="l" state="M"/>
    <connection from=":c0r0_3" to="c0r0-c0r1" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":c0r0_4" to="c0r0-west0" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":c0r0_5" to="c0r0-south0" fromLane="0" toLane="0" via=":c0r0_13_0" dir="l" state="m"/>
    <connection from=":c0r0_13" to="c0r0-south0" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":c0r0_6" to="c0r0-c1r0" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":c0r0_7" to="c0r0-c0r1" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":c0r0_8" to="c0r0-west0" fromLane="0" toLane="1" via=":c0r0_14_0" dir="l" state="m"/>
    <connection from=":c0r0_14" to="c0r0-west0" fromLane="0" toLane="1" dir="l" state="M"/>
    <connection from=":c0r0_9" to="c0r0-south0" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":c0r0_10" to="c0r0-c1r0" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":c0r0_11" to="c0r0-c0r1" fromLane="0" toLane="0" via=":c0r0_15_0" dir="l" state="m"/>
    <connection from=":c0r0_15" to="c0r0-c0r1" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":c0r1_0" to="c0r1-west1" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":c0r1_1" to="c0r1-c0r0" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":c0r1_2" to="c0r1-c1r1" fromLane="0" toLane="1" via=":c0r1_12_0" dir="l" state="m"/>
    <connection from=":c0r1_12" to="c0r1-c1r1" fromLane="0" toLane="1" dir="l" state="M"/>
    <connection from=":c0r1_3" to="c0r1-c0r2" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":c0r1_4" to="c0r1-west1" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":c0r1_5" to="c0r1-c0r0" fromLane="0" toLane="0" via=":c0r1_13_0" dir="l" state="m"/>
    <connection from=":c0r1_13" to="c0r1-c0r0" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":c0r1_6" to="c0r1-c1r1" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":c0r1_7" to="c0r1-c0r2" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":c0r1_8" to="c0r1-west1" fromLane="0" toLane="1" via=":c0r1_14_0" dir="l" state="m"/>
    <connection from=":c0r1_14" to="c0r1-west1" fromLane="0" toLane="1" dir="l" state="M"/>
    <connection from=":c0r1_9" to="c0r1-c0r0" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":c0r1_10" to="c0r1-c1r1" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":c0r1_11" to="c0r1-c0r2" fromLane="0" toLane="0" via=":c0r1_15_0" dir="l" state="m"/>
    <connection from=":c0r1_15" to="c0r1-c0r2" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":c0r2_0" to="c0r2-west2" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":c0r2_1" to="c0r2-c0r1" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":c0r2_2" to="c0r2-c1r2" fromLane="0" toLane="1" via=":c0r2_12_0" dir="l" state="m"/>
    <connection from=":c0r2_12" to="c0r2-c1r2" fromLane="0" toLane="1" dir="l" state="M"/>
    <connection from=":c0r2_3" to="c0r2-c0r3" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":c0r2_4" to="c0r2-west2" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":c0r2_5" to="c0r2-c0r1" fromLane="0" toLane="0" via=":c0r2_13_0" dir="l" state="m"/>
    <connection from=":c0r2_13" to="c0r2-c0r1" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":c0r2_6" to="c0r2-c1r2" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":c0r2_7" to="c0r2-c0r3" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":c0r2_8" to="c0r2-west2" fromLane="0" toLane="1" via=":c0r2_14_0" dir="l" state="m"/>
    <connection from=":c0r2_14" to="c0r2-west2" fromLane="0" toLane="1" dir="l" state="M"/>
    <connection from=":c0r2_9" to="c0r2-c0r1" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":c0r2_10" to="c0r2-c1r2" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":c0r2_11" to="c0r2-c0r3" fromLane="0" toLane="0" via=":c0r2_15_0" dir="l" state="m"/>
    <connection from=":c0r2_15" to="c0r2-c0r3" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":c0r3_0" to="c0r3-west3" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":c0r3_1" to="c0r3-c0r2" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":c0r3_2" to="c0r3-c1r3" fromLane="0" toLane="1" via=":c0r3_12_0" dir="l" state="m"/>
    <connection from=":c0r3_12" to="c0r3-c1r3" fromLane="0" toLane="1" dir="l" state="M"/>
    <connection from=":c0r3_3" to="c0r3-c0r4" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":c0r3_4" to="c0r3-west3" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":c0r3_5" to="c0r3-c0r2" fromLane="0" toLane="0" via=":c0r3_13_0" dir="l" state="m"/>
    <connection from=":c0r3_13" to="c0r3-c0r2" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":c0r3_6" to="c0r3-c1r3" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":c0r3_7" to="c0r3-c0r4" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":c0r3_8" to="c0r3-west3" fromLane="0" toLane="1" via=":c0r3_14_0" dir="l" state="m"/>
    <connection from=":c0r3_14" to="c0r3-west3" fromLane="0" toLane="1" dir="l" state="M"/>
    <connection from=":c0r3_9" to="c0r3-c0r2" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":c0r3_10" to="c0r3-c1r3" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":c0r3_11" to="c0r3-c0r4" fromLane="0" toLane="0" via=":c0r3_15_0" dir="l" state="m"/>
    <connection from=":c0r3_15" to="c0r3-c0r4" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":c0r4_0" to="c0r4-west4" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":c0r4_1" to="c0r4-c0r3" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":c0r4_2" to="c0r4-c1r4" fromLane="0" toLane="1" via=":c0r4_12_0" dir="l" state="m"/>
    <connection from=":c0r4_12" to="c0r4-c1r4" fromLane="0" toLane="1" dir="l" state="M"/>
    <connection from=":c0r4_3" to="c0r4-north0" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":c0r4_4" to="c0r4-west4" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":c0r4_5" to="c0r4-c0r3" fromLane="0" toLane="0" via=":c0r4_13_0" dir="l" state="m"/>
    <connection from=":c0r4_13" to="c0r4-c0r3" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":c0r4_6" to="c0r4-c1r4" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":c0r4_7" to="c0r4-north0" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":c0r4_8" to="c0r4-west4" fromLane="0" toLane="1" via=":c0r4_14_0" dir="l" state="m"/>
    <connection from=":c0r4_14" to="c0r4-west4" fromLane="0" toLane="1" dir="l" state="M"/>
    <connection from=":c0r4_9" to="c0r4-c0r3" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":c0r4_10" to="c0r4-c1r4" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":c0r4_11" to="c0r4-north0" fromLane="0" toLane="0" via=":c0r4_15_0" dir="l" state="m"/>
    <connection from=":c0r4_15" to="c0r4-north0" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":c1r0_0" to="c1r0-c0r0" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":c1r0_1" to="c1r0-south1" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":c1r0_2" to="c1r0-c2r0" fromLane="0" toLane="1" via=":c1r0_12_0" dir="l" state="m"/>
    <connection from=":c1r0_12" to="c1r0-c2r0" fromLane="0" toLane="1" dir="l" state="M"/>
    <connection from=":c1r0_3" to="c1r0-c1r1" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":c1r0_4" to="c1r0-c0r0" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":c1r0_5" to="c1r0-south1" fromLane="0" toLane="0" via=":c1r0_13_0" dir="l" state="m"/>
    <connection from=":c1r0_13" to="c1r0-south1" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":c1r0_6" to="c1r0-c2r0" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":c1r0_7" to="c1r0-c1r1" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":c1r0_8" to="c1r0-c0r0" fromLane="0" toLane="1" via=":c1r0_14_0" dir="l" state="m"/>
    <connection from=":c1r0_14" to="c1r0-c0r0" fromLane="0" toLane="1" dir="l" state="M"/>
    <connection from=":c1r0_9" to="c1r0-south1" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":c1r0_10" to="c1r0-c2r0" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":c1r0_11" to="c1r0-c1r1" fromLane="0" toLane="0" via=":c1r0_15_0" dir="l" state="m"/>
    <connection from=":c1r0_15" to="c1r0-c1r1" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":c1r1_0" to="c1r1-c0r1" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":c1r1_1" to="c1r1-c1r0" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":c1r1_2" to="c1r1-c2r1" fromLane="0" toLane="1" via=":c1r1_12_0" dir="l" state="m"/>
    <connection from=":c1r1_12" to="c1r1-c2r1" fromLane="0" toLane="1" dir="l" state="M"/>
    <connection from=":c1r1_3" to="c1r1-c1r2" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":c1r1_4" to="c1r1-c0r1" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":c1r1_5" to="c1r1-c1r0" fromLane="0" toLane="0" via=":c1r1_13_0" dir="l" state="m"/>
    <connection from=":c1r1_13" to="c1r1-c1r0" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":c1r1_6" to="c1r1-c2r1" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":c1r1_7" to="c1r1-c1r2" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":c1r1_8" to="c1r1-c0r1" fromLane="0" toLane="1" via=":c1r1_14_0" dir="l" state="m"/>
    <connection from=":c1r1_14" to="c1r1-c0r1" fromLane="0" toLane="1" dir="l" state="M"/>
    <connection from=":c1r1_9" to="c1r1-c1r0" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":c1r1_10" to="c1r1-c2r1" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":c1r1_11" to="c1r1-c1r2" fromLane="0" toLane="0" via=":c1r1_15_0" dir="l" state="m"/>
    <connection from=":c1r1_15" to="c1r1-c1r2" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":c1r2_0" to="c1r2-c0r2" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":c1r2_1" to="c1r2-c1r1" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":c1r2_2" to="c1r2-c2r2" fromLane="0" toLane="1" via=":c1r2_12_0" dir="l" state="m"/>
    <connection from=":c1r2_12" to="c1r2-c2r2" fromLane="0" toLane="1" dir="l" state="M"/>
    <connection from=":c1r2_3" to="c1r2-c1r3" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":c1r2_4" to="c1r2-c0r2" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":c1r2_5" to="c1r2-c1r1" fromLane="0" toLane="0" via=":c1r2_13_0" dir="l" state="m"/>
    <connection from=":c1r2_13" to="c1r2-c1r1" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":c1r2_6" to="c1r2-c2r2" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":c1r2_7" to="c1r2-c1r3" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":c1r2_8" to="c1r2-c0r2" fromLane="0" toLane="1" via=":c1r2_14_0" dir="l" state="m"/>
    <connection from=":c1r2_14" to="c1r2-c0r2" fromLane="0" toLane="1" dir="l" state="M"/>
    <connection from=":c1r2_9" to="c1r2-c1r1" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":c1r2_10" to="c1r2-c2r2" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":c1r2_11" to="c1r2-c1r3" fromLane="0" toLane="0" via=":c1r2_15_0" dir="l" state="m"/>
    <connection from=":c1r2_15" to="c1r2-c1r3" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":c1r3_0" to="c1r3-c0r3" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":c1r3_1" to="c1r3-c1r2" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":c1r3_2" to="c1r3-c2r3" fromLane="0" toLane="1" via=":c1r3_12_0" dir="l" state="m"/>
    <connection from=":c1r3_12" to="c1r3-c2r3" fromLane="0" toLane="1" dir="l" state="M"/>
    <connection from=":c1r3_3" to="c1r3-c1r4" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":c1r3_4" to="c1r3-c0r3" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":c1r3_5" to="c1r3-c1r2" fromLane="0" toLane="0" via=":c1r3_13_0" dir="l" state="m"/>
    <connection from=":c1r3_13" to="c1r3-c1r2" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":c1r3_6" to="c1r3-c2r3" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":c1r3_7" to="c1r3-c1r4" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":c1r3_8" to="c1r3-c0r3" fromLane="0" toLane="1" via=":c1r3_14_0" dir="l" state="m"/>
    <connection from=":c1r3_14" to="c1r3-c0r3" fromLane="0" toLane="1" dir="l" state="M"/>
    <connection from=":c1r3_9" to="c1r3-c1r2" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":c1r3_10" to="c1r3-c2r3" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":c1r3_11" to="c1r3-c1r4" fromLane="0" toLane="0" via=":c1r3_15_0" dir="l" state="m"/>
    <connection from=":c1r3_15" to="c1r3-c1r4" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":c1r4_0" to="c1r4-c0r4" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":c1r4_1" to="c1r4-c1r3" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":c1r4_2" to="c1r4-c2r4" fromLane="0" toLane="1" via=":c1r4_12_0" dir="l" state="m"/>
    <connection from=":c1r4_12" to="c1r4-c2r4" fromLane="0" toLane="1" dir="l" state="M"/>
    <connection from=":c1r4_3" to="c1r4-north1" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":c1r4_4" to="c1r4-c0r4" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":c1r4_5" to="c1r4-c1r3" fromLane="0" toLane="0" via=":c1r4_13_0" dir="l" state="m"/>
    <connection from=":c1r4_13" to="c1r4-c1r3" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":c1r4_6" to="c1r4-c2r4" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":c1r4_7" to="c1r4-north1" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":c1r4_8" to="c1r4-c0r4" fromLane="0" toLane="1" via=":c1r4_14_0" dir="l" state="m"/>
    <connection from=":c1r4_14" to="c1r4-c0r4" fromLane="0" toLane="1" dir="l" state="M"/>
    <connection from=":c1r4_9" to="c1r4-c1r3" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":c1r4_10" to="c1r4-c2r4" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":c1r4_11" to="c1r4-north1" fromLane="0" toLane="0" via=":c1r4_15_0" dir="l" state="m"/>
    <connection from=":c1r4_15" to="c1r4-north1" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":c2r0_0" to="c2r0-c1r0" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":c2r0_1" to="c2r0-south2" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":c2r0_2" to="c2r0-c3r0" fromLane="0" toLane="1" via=":c2r0_12_0" dir="l" state="m"/>
    <connection from=":c2r0_12" to="c2r0-c3r0" fromLane="0" toLane="1" dir="l" state="M"/>
    <connection from=":c2r0_3" to="c2r0-c2r1" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":c2r0_4" to="c2r0-c1r0" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":c2r0_5" to="c2r0-south2" fromLane="0" toLane="0" via=":c2r0_13_0" dir="l" state="m"/>
    <connection from=":c2r0_13" to="c2r0-south2" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":c2r0_6" to="c2r0-c3r0" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":c2r0_7" to="c2r0-c2r1" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":c2r0_8" to="c2r0-c1r0" fromLane="0" toLane="1" via=":c2r0_14_0" dir="l" state="m"/>
    <connection from=":c2r0_14" to="c2r0-c1r0" fromLane="0" toLane="1" dir="l" state="M"/>
    <connection from=":c2r0_9" to="c2r0-south2" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":c2r0_10" to="c2r0-c3r0" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":c2r0_11" to="c2r0-c2r1" fromLane="0" toLane="0" via=":c2r0_15_0" dir="l" state="m"/>
    <connection from=":c2r0_15" to="c2r0-c2r1" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":c2r1_0" to="c2r1-c1r1" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":c2r1_1" to="c2r1-c2r0" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":c2r1_2" to="c2r1-c3r1" fromLane="0" toLane="1" via=":c2r1_12_0" dir="l" state="m"/>
    <connection from=":c2r1_12" to="c2r1-c3r1" fromLane="0" toLane="1" dir="l" state="M"/>
    <connection from=":c2r1_3" to="c2r1-c2r2" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":c2r1_4" to="c2r1-c1r1" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":c2r1_5" to="c2r1-c2r0" fromLane="0" toLane="0" via=":c2r1_13_0" dir="l" state="m"/>
    <connection from=":c2r1_13" to="c2r1-c2r0" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":c2r1_6" to="c2r1-c3r1" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":c2r1_7" to="c2r1-c2r2" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":c2r1_8" to="c2r1-c1r1" fromLane="0" toLane="1" via=":c2r1_14_0" dir="l" state="m"/>
    <connection from=":c2r1_14" to="c2r1-c1r1" fromLane="0" toLane="1" dir="l" state="M"/>
    <connection from=":c2r1_9" to="c2r1-c2r0" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":c2r1_10" to="c2r1-c3r1" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":c2r1_11" to="c2r1-c2r2" fromLane="0" toLane="0" via=":c2r1_15_0" dir="l" state="m"/>
    <connection from=":c2r1_15" to="c2r1-c2r2" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":c2r2_0" to="c2r2-c1r2" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":c2r2_1" to="c2r2-c2r1" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":c2r2_2" to="c2r2-c3r2" fromLane="0" toLane="1" via=":c2r2_12_0" dir="l" state="m"/>
    <connection from=":c2r2_12" to="c2r2-c3r2" fromLane="0" toLane="1" dir="l" state="M"/>
    <connection from=":c2r2_3" to="c2r2-c2r3" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":c2r2_4" to="c2r2-c1r2" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":c2r2_5" to="c2r2-c2r1" fromLane="0" toLane="0" via=":c2r2_13_0" dir="l" state="m"/>
    <connection from=":c2r2_13" to="c2r2-c2r1" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":c2r2_6" to="c2r2-c3r2" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":c2r2_7" to="c2r2-c2r3" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":c2r2_8" to="c2r2-c1r2" fromLane="0" toLane="1" via=":c2r2_14_0" dir="l" state="m"/>
    <connection from=":c2r2_14" to="c2r2-c1r2" fromLane="0" toLane="1" dir="l" state="M"/>
    <connection from=":c2r2_9" to="c2r2-c2r1" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":c2r2_10" to="c2r2-c3r2" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":c2r2_11" to="c2r2-c2r3" fromLane="0" toLane="0" via=":c2r2_15_0" dir="l" state="m"/>
    <connection from=":c2r2_15" to="c2r2-c2r3" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":c2r3_0" to="c2r3-c1r3" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":c2r3_1" to="c2r3-c2r2" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":c2r3_2" to="c2r3-c3r3" fromLane="0" toLane="1" via=":c2r3_12_0" dir="l" state="m"/>
    <connection from=":c2r3_12" to="c2r3-c3r3" fromLane="0" toLane="1" dir="l" state="M"/>
    <connection from=":c2r3_3" to="c2r3-c2r4" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":c2r3_4" to="c2r3-c1r3" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":c2r3_5" to="c2r3-c2r2" fromLane="0" toLane="0" via=":c2r3_13_0" dir="l" state="m"/>
    <connection from=":c2r3_13" to="c2r3-c2r2" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":c2r3_6" to="c2r3-c3r3" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":c2r3_7" to="c2r3-c2r4" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":c2r3_8" to="c2r3-c1r3" fromLane="0" toLane="1" via=":c2r3_14_0" dir="l" state="m"/>
    <connection from=":c2r3_14" to="c2r3-c1r3" fromLane="0" toLane="1" dir="l" state="M"/>
    <connection from=":c2r3_9" to="c2r3-c2r2" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":c2r3_10" to="c2r3-c3r3" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":c2r3_11" to="c2r3-c2r4" fromLane="0" toLane="0" via=":c2r3_15_0" dir="l" state="m"/>
    <connection from=":c2r3_15" to="c2r3-c2r4" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":c2r4_0" to="c2r4-c1r4" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":c2r4_1" to="c2r4-c2r3" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":c2r4_2" to="c2r4-c3r4" fromLane="0" toLane="1" via=":c2r4_12_0" dir="l" state="m"/>
    <connection from=":c2r4_12" to="c2r4-c3r4" fromLane="0" toLane="1" dir="l" state="M"/>
    <connection from=":c2r4_3" to="c2r4-north2" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":c2r4_4" to="c2r4-c1r4" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":c2r4_5" to="c2r4-c2r3" fromLane="0" toLane="0" via=":c2r4_13_0" dir="l" state="m"/>
    <connection from=":c2r4_13" to="c2r4-c2r3" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":c2r4_6" to="c2r4-c3r4" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":c2r4_7" to="c2r4-north2" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":c2r4_8" to="c2r4-c1r4" fromLane="0" toLane="1" via=":c2r4_14_0" dir="l" state="m"/>
    <connection from=":c2r4_14" to="c2r4-c1r4" fromLane="0" toLane="1" dir="l" state="M"/>
    <connection from=":c2r4_9" to="c2r4-c2r3" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":c2r4_10" to="c2r4-c3r4" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":c2r4_11" to="c2r4-north2" fromLane="0" toLane="0" via=":c2r4_15_0" dir="l" state="m"/>
    <connection from=":c2r4_15" to="c2r4-north2" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":c3r0_0" to="c3r0-c2r0" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":c3r0_1" to="c3r0-south3" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":c3r0_2" to="c3r0-c4r0" fromLane="0" toLane="1" via=":c3r0_12_0" dir="l" state="m"/>
    <connection from=":c3r0_12" to="c3r0-c4r0" fromLane="0" toLane="1" dir="l" state="M"/>
    <connection from=":c3r0_3" to="c3r0-c3r1" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":c3r0_4" to="c3r0-c2r0" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":c3r0_5" to="c3r0-south3" fromLane="0" toLane="0" via=":c3r0_13_0" dir="l" state="m"/>
    <connection from=":c3r0_13" to="c3r0-south3" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":c3r0_6" to="c3r0-c4r0" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":c3r0_7" to="c3r0-c3r1" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":c3r0_8" to="c3r0-c2r0" fromLane="0" toLane="1" via=":c3r0_14_0" dir="l" state="m"/>
    <connection from=":c3r0_14" to="c3r0-c2r0" fromLane="0" toLane="1" dir="l" state="M"/>
    <connection from=":c3r0_9" to="c3r0-south3" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":c3r0_10" to="c3r0-c4r0" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":c3r0_11" to="c3r0-c3r1" fromLane="0" toLane="0" via=":c3r0_15_0" dir="l" state="m"/>
    <connection from=":c3r0_15" to="c3r0-c3r1" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":c3r1_0" to="c3r1-c2r1" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":c3r1_1" to="c3r1-c3r0" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":c3r1_2" to="c3r1-c4r1" fromLane="0" toLane="1" via=":c3r1_12_0" dir="l" state="m"/>
    <connection from=":c3r1_12" to="c3r1-c4r1" fromLane="0" toLane="1" dir="l" state="M"/>
    <connection from=":c3r1_3" to="c3r1-c3r2" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":c3r1_4" to="c3r1-c2r1" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":c3r1_5" to="c3r1-c3r0" fromLane="0" toLane="0" via=":c3r1_13_0" dir="l" state="m"/>
    <connection from=":c3r1_13" to="c3r1-c3r0" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":c3r1_6" to="c3r1-c4r1" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":c3r1_7" to="c3r1-c3r2" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":c3r1_8" to="c3r1-c2r1" fromLane="0" toLane="1" via=":c3r1_14_0" dir="l" state="m"/>
    <connection from=":c3r1_14" to="c3r1-c2r1" fromLane="0" toLane="1" dir="l" state="M"/>
    <connection from=":c3r1_9" to="c3r1-c3r0" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":c3r1_10" to="c3r1-c4r1" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":c3r1_11" to="c3r1-c3r2" fromLane="0" toLane="0" via=":c3r1_15_0" dir="l" state="m"/>
    <connection from=":c3r1_15" to="c3r1-c3r2" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":c3r2_0" to="c3r2-c2r2" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":c3r2_1" to="c3r2-c3r1" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":c3r2_2" to="c3r2-c4r2" fromLane="0" toLane="1" via=":c3r2_12_0" dir="l" state="m"/>
    <connection from=":c3r2_12" to="c3r2-c4r2" fromLane="0" toLane="1" dir="l" state="M"/>
    <connection from=":c3r2_3" to="c3r2-c3r3" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":c3r2_4" to="c3r2-c2r2" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":c3r2_5" to="c3r2-c3r1" fromLane="0" toLane="0" via=":c3r2_13_0" dir="l" state="m"/>
    <connection from=":c3r2_13" to="c3r2-c3r1" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":c3r2_6" to="c3r2-c4r2" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":c3r2_7" to="c3r2-c3r3" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":c3r2_8" to="c3r2-c2r2" fromLane="0" toLane="1" via=":c3r2_14_0" dir="l" state="m"/>
    <connection from=":c3r2_14" to="c3r2-c2r2" fromLane="0" toLane="1" dir="l" state="M"/>
    <connection from=":c3r2_9" to="c3r2-c3r1" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":c3r2_10" to="c3r2-c4r2" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":c3r2_11" to="c3r2-c3r3" fromLane="0" toLane="0" via=":c3r2_15_0" dir="l" state="m"/>
    <connection from=":c3r2_15" to="c3r2-c3r3" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":c3r3_0" to="c3r3-c2r3" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":c3r3_1" to="c3r3-c3r2" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":c3r3_2" to="c3r3-c4r3" fromLane="0" toLane="1" via=":c3r3_12_0" dir="l" state="m"/>
    <connection from=":c3r3_12" to="c3r3-c4r3" fromLane="0" toLane="1" dir="l" state="M"/>
    <connection from=":c3r3_3" to="c3r3-c3r4" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":c3r3_4" to="c3r3-c2r3" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":c3r3_5" to="c3r3-c3r2" fromLane="0" toLane="0" via=":c3r3_13_0" dir="l" state="m"/>
    <connection from=":c3r3_13" to="c3r3-c3r2" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":c3r3_6" to="c3r3-c4r3" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":c3r3_7" to="c3r3-c3r4" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":c3r3_8" to="c3r3-c2r3" fromLane="0" toLane="1" via=":c3r3_14_0" dir="l" state="m"/>
    <connection from=":c3r3_14" to="c3r3-c2r3" fromLane="0" toLane="1" dir="l" state="M"/>
    <connection from=":c3r3_9" to="c3r3-c3r2" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":c3r3_10" to="c3r3-c4r3" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":c3r3_11" to="c3r3-c3r4" fromLane="0" toLane="0" via=":c3r3_15_0" dir="l" state="m"/>
    <connection from=":c3r3_15" to="c3r3-c3r4" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":c3r4_0" to="c3r4-c2r4" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":c3r4_1" to="c3r4-c3r3" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":c3r4_2" to="c3r4-c4r4" fromLane="0" toLane="1" via=":c3r4_12_0" dir="l" state="m"/>
    <connection from=":c3r4_12" to="c3r4-c4r4" fromLane="0" toLane="1" dir="l" state="M"/>
    <connection from=":c3r4_3" to="c3r4-north3" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":c3r4_4" to="c3r4-c2r4" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":c3r4_5" to="c3r4-c3r3" fromLane="0" toLane="0" via=":c3r4_13_0" dir="l" state="m"/>
    <connection from=":c3r4_13" to="c3r4-c3r3" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":c3r4_6" to="c3r4-c4r4" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":c3r4_7" to="c3r4-north3" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":c3r4_8" to="c3r4-c2r4" fromLane="0" toLane="1" via=":c3r4_14_0" dir="l" state="m"/>
    <connection from=":c3r4_14" to="c3r4-c2r4" fromLane="0" toLane="1" dir="l" state="M"/>
    <connection from=":c3r4_9" to="c3r4-c3r3" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":c3r4_10" to="c3r4-c4r4" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":c3r4_11" to="c3r4-north3" fromLane="0" toLane="0" via=":c3r4_15_0" dir="l" state="m"/>
    <connection from=":c3r4_15" to="c3r4-north3" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":c4r0_0" to="c4r0-c3r0" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":c4r0_1" to="c4r0-south4" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":c4r0_2" to="c4r0-east0" fromLane="0" toLane="1" via=":c4r0_12_0" dir="l" state="m"/>
    <connection from=":c4r0_12" to="c4r0-east0" fromLane="0" toLane="1" dir="l" state="M"/>
    <connection from=":c4r0_3" to="c4r0-c4r1" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":c4r0_4" to="c4r0-c3r0" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":c4r0_5" to="c4r0-south4" fromLane="0" toLane="0" via=":c4r0_13_0" dir="l" state="m"/>
    <connection from=":c4r0_13" to="c4r0-south4" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":c4r0_6" to="c4r0-east0" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":c4r0_7" to="c4r0-c4r1" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":c4r0_8" to="c4r0-c3r0" fromLane="0" toLane="1" via=":c4r0_14_0" dir="l" state="m"/>
    <connection from=":c4r0_14" to="c4r0-c3r0" fromLane="0" toLane="1" dir="l" state="M"/>
    <connection from=":c4r0_9" to="c4r0-south4" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":c4r0_10" to="c4r0-east0" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":c4r0_11" to="c4r0-c4r1" fromLane="0" toLane="0" via=":c4r0_15_0" dir="l" state="m"/>
    <connection from=":c4r0_15" to="c4r0-c4r1" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":c4r1_0" to="c4r1-c3r1" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":c4r1_1" to="c4r1-c4r0" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":c4r1_2" to="c4r1-east1" fromLane="0" toLane="1" via=":c4r1_12_0" dir="l" state="m"/>
    <connection from=":c4r1_12" to="c4r1-east1" fromLane="0" toLane="1" dir="l" state="M"/>
    <connection from=":c4r1_3" to="c4r1-c4r2" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":c4r1_4" to="c4r1-c3r1" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":c4r1_5" to="c4r1-c4r0" fromLane="0" toLane="0" via=":c4r1_13_0" dir="l" state="m"/>
    <connection from=":c4r1_13" to="c4r1-c4r0" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":c4r1_6" to="c4r1-east1" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":c4r1_7" to="c4r1-c4r2" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":c4r1_8" to="c4r1-c3r1" fromLane="0" toLane="1" via=":c4r1_14_0" dir="l" state="m"/>
    <connection from=":c4r1_14" to="c4r1-c3r1" fromLane="0" toLane="1" dir="l" state="M"/>
    <connection from=":c4r1_9" to="c4r1-c4r0" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":c4r1_10" to="c4r1-east1" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":c4r1_11" to="c4r1-c4r2" fromLane="0" toLane="0" via=":c4r1_15_0" dir="l" state="m"/>
    <connection from=":c4r1_15" to="c4r1-c4r2" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":c4r2_0" to="c4r2-c3r2" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":c4r2_1" to="c4r2-c4r1" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":c4r2_2" to="c4r2-east2" fromLane="0" toLane="1" via=":c4r2_12_0" dir="l" state="m"/>
    <connection from=":c4r2_12" to="c4r2-east2" fromLane="0" toLane="1" dir="l" state="M"/>
    <connection from=":c4r2_3" to="c4r2-c4r3" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":c4r2_4" to="c4r2-c3r2" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":c4r2_5" to="c4r2-c4r1" fromLane="0" toLane="0" via=":c4r2_13_0" dir="l" state="m"/>
    <connection from=":c4r2_13" to="c4r2-c4r1" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":c4r2_6" to="c4r2-east2" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":c4r2_7" to="c4r2-c4r3" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":c4r2_8" to="c4r2-c3r2" fromLane="0" toLane="1" via=":c4r2_14_0" dir="l" state="m"/>
    <connection from=":c4r2_14" to="c4r2-c3r2" fromLane="0" toLane="1" dir="l" state="M"/>
    <connection from=":c4r2_9" to="c4r2-c4r1" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":c4r2_10" to="c4r2-east2" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":c4r2_11" to="c4r2-c4r3" fromLane="0" toLane="0" via=":c4r2_15_0" dir="l" state="m"/>
    <connection from=":c4r2_15" to="c4r2-c4r3" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":c4r3_0" to="c4r3-c3r3" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":c4r3_1" to="c4r3-c4r2" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":c4r3_2" to="c4r3-east3" fromLane="0" toLane="1" via=":c4r3_12_0" dir="l" state="m"/>
    <connection from=":c4r3_12" to="c4r3-east3" fromLane="0" toLane="1" dir="l" state="M"/>
    <connection from=":c4r3_3" to="c4r3-c4r4" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":c4r3_4" to="c4r3-c3r3" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":c4r3_5" to="c4r3-c4r2" fromLane="0" toLane="0" via=":c4r3_13_0" dir="l" state="m"/>
    <connection from=":c4r3_13" to="c4r3-c4r2" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":c4r3_6" to="c4r3-east3" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":c4r3_7" to="c4r3-c4r4" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":c4r3_8" to="c4r3-c3r3" fromLane="0" toLane="1" via=":c4r3_14_0" dir="l" state="m"/>
    <connection from=":c4r3_14" to="c4r3-c3r3" fromLane="0" toLane="1" dir="l" state="M"/>
    <connection from=":c4r3_9" to="c4r3-c4r2" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":c4r3_10" to="c4r3-east3" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":c4r3_11" to="c4r3-c4r4" fromLane="0" toLane="0" via=":c4r3_15_0" dir="l" state="m"/>
    <connection from=":c4r3_15" to="c4r3-c4r4" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":c4r4_0" to="c4r4-c3r4" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":c4r4_1" to="c4r4-c4r3" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":c4r4_2" to="c4r4-east4" fromLane="0" toLane="1" via=":c4r4_12_0" dir="l" state="m"/>
    <connection from=":c4r4_12" to="c4r4-east4" fromLane="0" toLane="1" dir="l" state="M"/>
    <connection from=":c4r4_3" to="c4r4-north4" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":c4r4_4" to="c4r4-c3r4" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":c4r4_5" to="c4r4-c4r3" fromLane="0" toLane="0" via=":c4r4_13_0" dir="l" state="m"/>
    <connection from=":c4r4_13" to="c4r4-c4r3" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":c4r4_6" to="c4r4-east4" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":c4r4_7" to="c4r4-north4" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":c4r4_8" to="c4r4-c3r4" fromLane="0" toLane="1" via=":c4r4_14_0" dir="l" state="m"/>
    <connection from=":c4r4_14" to="c4r4-c3r4" fromLane="0" toLane="1" dir="l" state="M"/>
    <connection from=":c4r4_9" to="c4r4-c4r3" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":c4r4_10" to="c4r4-east4" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":c4r4_11" to="c4r4-north4" fromLane="0" toLane="0" via=":c4r4_15_0" dir="l" state="m"/>
    <connection from=":c4r4_15" to="c4r4-north4" fromLane="0" toLane="0" dir="l" state="M"/>

</net>

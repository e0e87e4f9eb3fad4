/**
 * A made-up town. A main road (ways 10 to 12, eastwards) is crossed at two signals by streets
 * (20 and 21, 30 and 31, northwards). Way 40 is a footpath, and way 50 a street that joins nothing.
 */
export function town({ signals = true, roads = true } = {}) {
  const places = [
    [0, 0],
    [1, 0],
    [2, 0],
    [3, 0],
    [1, -1],
    [1, 1],
    [2, -1],
    [2, 1],
    [5, 3],
    [6, 3],
  ];
  const nodes = places.map(([x, y], index) => {
    const tag = signals && [1, 2].includes(index) ? '<tag k="highway" v="traffic_signals"/>' : '';
    return `<node id="${index + 1}" lon="${(7 + x! * 0.004).toFixed(4)}" lat="${(50 + y! * 0.002).toFixed(4)}">${tag}</node>`;
  });
  const way = (id: number, from: number, to: number, highway: string) =>
    `<way id="${id}"><nd ref="${from}"/><nd ref="${to}"/><tag k="highway" v="${roads ? highway : 'footway'}"/><tag k="maxspeed" v="50"/><tag k="name" v="Straße &amp; ${id}"/></way>`;
  const ways = [
    way(10, 1, 2, 'primary'),
    way(11, 2, 3, 'primary'),
    way(12, 3, 4, 'primary'),
    way(20, 5, 2, 'tertiary'),
    way(21, 2, 6, 'tertiary'),
    way(30, 7, 3, 'residential'),
    way(31, 3, 8, 'residential'),
    way(40, 6, 8, 'footway'),
    way(50, 9, 10, 'residential'),
  ];
  return `<?xml version="1.0" encoding="UTF-8"?>\n<osm version="0.6">\n${[...nodes, ...ways].join('\n')}\n</osm>\n`;
}

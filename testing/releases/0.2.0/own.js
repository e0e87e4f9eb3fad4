export default function decide({ actions, observation: { rules, plan, phase, links, vehicles } }) {
  const sum = (values) => values.reduce((total, value) => total + value, 0);
  // A link's pressure is its vehicles, less those on the links that they take at the next signal.
  const countOn = (link) => vehicles.link.filter((own) => own === link).length;
  const byLink = links.downstream_vehicles.map((ahead, link) => Math.max(0, countOn(link) - ahead));
  const yielding = rules === 'cycle' ? 0.5 : 1;
  const flows = { G: 1, O: 1, g: yielding, o: yielding, s: yielding };
  const pressures = plan.greens.map(({ state }) =>
    sum(byLink.map((pressure, link) => pressure * (flows[state[link]] ?? 0))),
  );
  const mean = sum(pressures) / pressures.length;
  if (rules === 'cycle') return pressures[phase] >= mean ? 'extend' : 'switch';
  const most = Math.max(...pressures);
  return actions[pressures[phase] === most ? phase : pressures.indexOf(most)];
}

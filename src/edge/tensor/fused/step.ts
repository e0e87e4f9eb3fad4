/**
 * A whole step in one dispatch. A workgroup plays an environment, and its lanes share out the clients or the
 * computers. Every sum has one owner and one order, so a result depends on neither the batch nor the run.
 */
import { MEASURES, QUEUES } from '../../engine.ts';
import { FLOOR, MEGA_IN_GIGA, RAW_COST_UNIT, REWARD_WEIGHTS } from '../../objective.ts';
import { FIRST_WIRED_OPTION, UPLINK } from '../../sizes.ts';
import { edgeShader } from './common.ts';

/** What the passes of a step leave for each other in `notes`, beside a number for each task. */
export const NOTES_BY_CLIENT = ['V2V_WATTS', 'UPLOADED', 'RECEIVED', 'UPLINK_RATE'];

const numbered = (names: readonly string[]): string =>
  names.map((name, index) => `const ${name.toUpperCase()} = ${index}u;`).join('\n');

const PLACES = `
  ${numbered(NOTES_BY_CLIENT)}
  ${numbered(QUEUES)}
  fn askedAt(i: u32, task: u32) -> u32 { return i * u.tasks + task; }
  fn noteAt(note: u32, i: u32, client: u32) -> u32 {
    return u.items * u.tasks + (note * u.items + i) * u.clients + client;
  }
  fn queueAt(queue: u32, i: u32, owner: u32) -> u32 {
    return queue * u.items * u.computers + i * select(u.computers, u.clients, queue == DELAY) + owner;
  }
  fn wireAt(edge: u32, destination: u32) -> u32 {
    return edge * (u.computers - u.firstEdge) + destination - u.firstEdge;
  }`;

/** As in `geometry.ts`. */
const ROUTES = `
  const UPLINK = ${UPLINK}u;
  const NOWHERE = 0xffffffffu;
  struct Route { link: u32, receiver: u32, destination: u32 }
  fn receiverOf(client: u32, link: u32) -> u32 { return geometryWhole(u.receivers + client * LINKS + link); }
  fn routeOf(i: u32, task: u32) -> Route {
    let client = task / u.tasksPerClient;
    let option = min(u32(offloading[i * u.tasks + task] * f32(u.options)), u.options - 1u);
    if (option >= ${FIRST_WIRED_OPTION}u) {
      return Route(UPLINK, receiverOf(client, UPLINK), u.firstEdge + option - ${FIRST_WIRED_OPTION}u);
    }
    if (option > 0u) {
      let server = receiverOf(client, option - 1u);
      if (server != NOWHERE) { return Route(option - 1u, server, server); }
    }
    return Route(NOWHERE, client, client);
  }`;

const QUEUE_RULES = `
  // A lane's part of its environment's measures.
  struct Tally { tasks: f32, admitted: f32, cost: f32, drift: f32, watts: f32, work: f32, backlog: f32 }
  var<private> tally: Tally;

  // Keeps an all-zero group of shares at zero, and is too small to change any other.
  const TINY = 1e-37;

  fn rateOf(megahertz: f32, sinr: f32) -> f32 { return megahertz * ${Math.LOG2E} * log1p(sinr); }

  // Q ← max(Q + in − out, 0)
  fn update(place: u32, gained: f32, lost: f32) -> f32 {
    let queue = max(before[place] + (gained - lost), 0.0);
    after[place] = queue;
    return queue;
  }

  fn addDrift(owner: u32, place: u32, gained: f32, lost: f32) {
    let psi = (before[place] - lost) * gained;
    let most = siteReal(select(u.mostFall, u.mostRise, psi > 0.0) + owner);
    tally.drift += siteReal(u.driftWeight + owner) * scaled(abs(psi), most);
  }`;

/** Notes the computer that each of a client's tasks asks for. An upload loads the radio even if it is then refused. */
const SEND = `
  fn send(i: u32, client: u32) {
    let first = i * u.shares + siteWhole(u.firstShare + client) + siteWhole(u.places + client);
    let powers = vec2(allocation[first], allocation[first + 1u]);
    let watts = siteReal(u.watts + client) * (powers / (powers.x + powers.y + TINY));
    tally.watts += watts.x + watts.y;
    tally.cost += watts.x * siteReal(u.powerCost + 2u * client) + watts.y * siteReal(u.powerCost + 2u * client + 1u);

    var uploaded = 0.0;
    var received = 0.0;
    for (var task = client * u.tasksPerClient; task < (client + 1u) * u.tasksPerClient; task++) {
      notes[askedAt(i, task)] = -1.0;
      let megabits = drawn[taskAt(MEGABITS, i, task)];
      if (megabits <= 0.0) { continue; }
      tally.tasks += 1.0;
      let route = routeOf(i, task);
      if (route.receiver == NOWHERE) { continue; }
      notes[askedAt(i, task)] = f32(route.destination);
      if (route.link != UPLINK) { continue; }
      uploaded += megabits * drawn[taskAt(RATE, i, task)];
      received = drawn[gainAt(i, client, UPLINK)] * watts.y;
      let end = geometryWhole(u.firstInRange + client + 1u);
      for (var near = geometryWhole(u.firstInRange + client); near < end; near++) {
        let edge = geometryWhole(u.edgesInRange + near);
        tally.cost += megabits * siteReal(u.haulCost + wireAt(edge, route.destination));
      }
    }
    notes[noteAt(V2V_WATTS, i, client)] = watts.x;
    notes[noteAt(UPLOADED, i, client)] = uploaded;
    notes[noteAt(RECEIVED, i, client)] = received;
  }`;

/** NOMA: only weaker senders interfere. Where float32 makes two gains equal, the earlier client is the weaker. */
const TRANSMIT = `
  fn transmit(i: u32, client: u32) {
    let receiver = receiverOf(client, UPLINK);
    let gain = drawn[gainAt(i, client, UPLINK)];
    var interference = 0.0;
    for (var other = 0u; other < u.clients; other++) {
      if (receiverOf(other, UPLINK) != receiver) { continue; }
      let rival = drawn[gainAt(i, other, UPLINK)];
      if (rival < gain || (rival == gain && other < client)) { interference += notes[noteAt(RECEIVED, i, other)]; }
    }
    let sinr = notes[noteAt(RECEIVED, i, client)] / (u.noiseWatts + interference);
    notes[noteAt(UPLINK_RATE, i, client)] = rateOf(u.v2iMegahertz, sinr);
  }`;

/** A computer goes through the tasks in the order of admission, takes its own, and updates its queues. */
const SERVE = `
  fn serve(i: u32, computer: u32) {
    let places = siteWhole(u.places + computer);
    let firstShare = i * u.shares + siteWhole(u.firstShare + computer);
    var shares = TINY;
    for (var place = 0u; place < places; place++) { shares += allocation[firstShare + place]; }
    let ghz = siteReal(u.ghz + computer);
    let isClient = computer < u.clients;
    let isServer = !isClient && computer < u.firstEdge;

    var admitted = 0u;
    var takenShares = 0.0;
    var computed = 0.0;
    var kept = 0.0;
    var radioIn = 0.0;
    var received = 0.0;
    var wireIn = 0.0;
    var wireOut = 0.0;
    var lastClient = NOWHERE;
    let first = select(0u, computer * u.tasksPerClient, isClient);
    let end = select(u.tasks, first + u.tasksPerClient, isClient);
    for (var task = first; task < end && admitted < places; task++) {
      if (notes[askedAt(i, task)] != f32(computer)) { continue; }
      let megabits = drawn[taskAt(MEGABITS, i, task)];
      let intensity = drawn[taskAt(INTENSITY, i, task)];
      let share = allocation[firstShare + admitted];
      let taken = ghz * (share / shares);
      admitted++;
      takenShares += share;
      computed += taken * ${MEGA_IN_GIGA}.0 / intensity;
      tally.work += taken * megabits * intensity;

      // A client sends once, however many tasks it has for this computer.
      let client = task / u.tasksPerClient;
      let isNewSender = client != lastClient;
      lastClient = client;
      let route = routeOf(i, task);
      let load = megabits * drawn[taskAt(RATE, i, task)];
      if (isClient) {
        kept += load;
      } else if (isServer) {
        radioIn += load;
        if (isNewSender) { received += drawn[gainAt(i, client, route.link)] * notes[noteAt(V2V_WATTS, i, client)]; }
      } else if (route.receiver != computer) {
        wireOut += siteReal(u.wireMegabits + wireAt(route.receiver - u.firstEdge, computer));
        if (isNewSender) { wireIn += notes[noteAt(UPLINK_RATE, i, client)]; }
      }
    }
    for (var client = 0u; computer >= u.firstEdge && client < u.clients; client++) {
      if (receiverOf(client, UPLINK) != computer) { continue; }
      radioIn += notes[noteAt(UPLOADED, i, client)];
      received += notes[noteAt(RECEIVED, i, client)];
    }

    // Under NOMA the senders' rates add up to that of one sender with all their power.
    let radioOut = rateOf(select(u.v2iMegahertz, u.v2vMegahertz, isServer), received / u.noiseWatts);
    let arrived = kept + min(radioIn, radioOut) + min(wireIn, wireOut);
    let busy = ghz * (takenShares / shares);
    tally.backlog += update(queueAt(RADIO, i, computer), radioIn, radioOut);
    tally.backlog += update(queueAt(WIRE, i, computer), wireIn, wireOut);
    tally.backlog += update(queueAt(COMPUTING, i, computer), arrived, computed);
    update(queueAt(RESOURCE, i, computer), busy, ghz);
    addDrift(u.clients + computer, queueAt(COMPUTING, i, computer), arrived, computed);
    tally.cost += busy * siteReal(u.busyCost + computer);
    tally.admitted += f32(admitted);
  }`;

/** A client's delay queue, from the backlogs on the paths of all its tasks, admitted or not. */
const WAIT = `
  fn wait(i: u32, client: u32) {
    var count = 0.0;
    var backlog = 0.0;
    var rate = 0.0;
    var megabits = 0.0;
    for (var task = client * u.tasksPerClient; task < (client + 1u) * u.tasksPerClient; task++) {
      if (drawn[taskAt(MEGABITS, i, task)] <= 0.0) { continue; }
      let to = routeOf(i, task).destination;
      count += 1.0;
      backlog += max(after[queueAt(RADIO, i, to)], after[queueAt(WIRE, i, to)]) + after[queueAt(COMPUTING, i, to)];
      rate += drawn[taskAt(RATE, i, task)];
      megabits += drawn[taskAt(MEAN_MEGABITS, i, task)];
    }
    count = max(count, 1.0);
    let lost = (rate / count) * (megabits / count);
    update(queueAt(DELAY, i, client), backlog / count, lost);
    addDrift(client, queueAt(DELAY, i, client), backlog / count, lost);
  }`;

export const STEP = edgeShader({
  name: 'edge step',
  outputs: ['after', 'notes'],
  inputs: ['before', 'offloading', 'allocation', 'drawn'],
  floats: ['noiseWatts', 'v2vMegahertz', 'v2iMegahertz', 'constantCost', 'penaltyWeight'],
  byRow: true,
  functions: [PLACES, ROUTES, QUEUE_RULES, SEND, TRANSMIT, SERVE, WAIT].join('\n'),
  body: `
    tally = Tally();
    each (j < u.clients) { send(i, j); }
    storageBarrier();
    each (j < u.clients) { transmit(i, j); }
    storageBarrier();
    each (j < u.computers) { serve(i, j); }
    storageBarrier();
    each (j < u.clients) { wait(i, j); }

    let cost = total(lane, tally.cost) + u.constantCost;
    let rawCost = total(lane, tally.watts + ${RAW_COST_UNIT}.0 * tally.work);
    let drift = total(lane, tally.drift);
    let admitted = total(lane, tally.admitted) / max(total(lane, tally.tasks), 1.0);
    let backlog = total(lane, tally.backlog);
    let reward = ${REWARD_WEIGHTS.admitted} * admitted
      - ${REWARD_WEIGHTS.cost} * log(u.penaltyWeight * max(cost, ${FLOOR}))
      - ${REWARD_WEIGHTS.drift} * log(max(drift, ${FLOOR}));
    if (lane < ${MEASURES.length}u) {
      after[u.items * (u.queues + lane) + i] = array(${MEASURES.join(', ')})[lane];
    }`,
});

export const OBSERVE = edgeShader({
  name: 'edge observe',
  outputs: ['seen'],
  inputs: ['state', 'drawn'],
  floats: ['mostMegabits', 'mostMegacycles'],
  byRow: true,
  functions: '',
  body: `
    let first = i * u.observation;
    each (j < u.tasks) {
      let megabits = drawn[taskAt(MEGABITS, i, j)];
      let megacycles = select(0.0, megabits * drawn[taskAt(INTENSITY, i, j)], megabits > 0.0);
      seen[first + 2u * j] = megabits / u.mostMegabits;
      seen[first + 2u * j + 1u] = megacycles / u.mostMegacycles;
    }
    let others = u.observation - 2u * u.tasks;
    let realQueues = 3u * u.computers;
    each (j < others) {
      let source = siteWhole(u.observedOrder + j);
      let place = first + 2u * u.tasks + j;
      if (source < realQueues) {
        let queue = state[((source / u.computers) * u.items + i) * u.computers + source % u.computers];
        seen[place] = scaled(queue, siteReal(u.mostBacklog + source));
      } else {
        seen[place] = geometryReal(u.components + source - realQueues);
      }
    }`,
});

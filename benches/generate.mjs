/**
 * A valid HOT template of services, each a pool of servers behind a load balancer, with a database, a shared network
 * and references to the services before it. The same arguments give the same text.
 * @param {number} size about how many resources
 * @param {number} seed
 * @returns {string}
 */
export function generate(size, seed) {
  let state = seed;
  const below = (limit) => (state = (state * 48271) % 2147483647) % limit;
  const [parameters, conditions, resources, finished] = [["  announce: {type: boolean, default: true}"], [], [], []];
  const ref = (name) => `{get_resource: ${name}}`;
  const add = (name, type, properties, extra = []) =>
    resources.push([`  ${name}:`, `type: OS::${type}`, ...extra, `properties: {${properties}}`].join("\n    "));

  add("backbone", "Neutron::Net", "name: backbone");
  add("backbone_subnet", "Neutron::Subnet", `network: ${ref("backbone")}, cidr: 10.0.0.0/8`);
  while (resources.length < size) {
    const service = `service${finished.length}`;
    parameters.push(`  ${service}_size: {type: string, default: ${below(2) ? "small" : "large"}}`);
    conditions.push(`  ${service}_is_large: {equals: [{get_param: ${service}_size}, large]}`);
    add(`${service}_secret`, "Heat::RandomString", "length: 24");
    add(`${service}_database`, "Nova::Server", `image: postgres, flavor: {get_param: ${service}_size}, metadata: {key: ${ref(`${service}_secret`)}}`);
    add(`${service}_balancer`, "Octavia::LoadBalancer", `vip_subnet: ${ref("backbone_subnet")}`);
    add(`${service}_pool`, "Octavia::Pool", `loadbalancer: ${ref(`${service}_balancer`)}, protocol: HTTP, lb_algorithm: ROUND_ROBIN`);
    const members = Array.from({ length: 1 + below(4) }, (_, index) => {
      const server = `${service}_web${index}`;
      const upstream = finished.length && below(2) ? `service${Math.max(0, finished.length - 1 - below(8))}_balancer` : `${service}_balancer`;
      const metadata = `{database: {get_attr: [${service}_database, name]}, upstream: {get_attr: [${upstream}, vip_address]}}`;
      const optional = index > 1 ? [`condition: ${service}_is_large`] : [];
      add(server, "Nova::Server", `image: web, flavor: {get_param: ${service}_size}, metadata: ${metadata}`, optional);
      add(`${server}_member`, "Octavia::PoolMember", `pool: ${ref(`${service}_pool`)}, protocol_port: 80, address: {get_attr: [${server}, accessIPv4]}`, optional);
      return `${server}_member`;
    });
    const after = finished.length && !below(3) ? [finished.at(-1 - below(Math.min(4, finished.length)))] : [];
    add(`${service}_ready`, "Heat::Value", "value: {get_param: announce}", [`depends_on: [${[...members, ...after].join(", ")}]`]);
    finished.push(`${service}_ready`);
  }
  return ["heat_template_version: 2021-04-16", "parameters:", ...parameters, "conditions:", ...conditions, "resources:", ...resources, ""].join("\n");
}

//! Deals the nodes out evenly, then moves single nodes to whichever part lowers km1 most.

mod seedjudge;

use seedjudge::Call;

struct Partition<'a> {
    node_offsets: &'a [i32],
    incident_edges: &'a [i32],
    node_weights: &'a [i64],
    edge_weights: &'a [i64],
    part_of: Vec<usize>,
    loads: Vec<i64>,
    /// How many pins each edge has in each part.
    pins: Vec<Vec<i32>>,
}

impl<'a> Partition<'a> {
    fn edges_of(&self, node: usize) -> impl Iterator<Item = usize> + 'a {
        let range = self.node_offsets[node] as usize..self.node_offsets[node + 1] as usize;
        self.incident_edges[range].iter().map(|&edge| edge as usize)
    }

    /// Counts the node into its part if `sign` is 1, and out of it if `sign` is -1.
    fn count(&mut self, node: usize, sign: i32) {
        let part = self.part_of[node];
        self.loads[part] += i64::from(sign) * self.node_weights[node];
        for edge in self.edges_of(node) {
            self.pins[edge][part] += sign;
        }
    }

    /// The weight of the node's edges that touch the part.
    fn pull(&self, node: usize, part: usize) -> i64 {
        self.edges_of(node).filter(|&edge| self.pins[edge][part] > 0).map(|edge| self.edge_weights[edge]).sum()
    }
}

#[no_mangle]
pub extern "C" fn seedjudge_solve_v1(call: &Call) -> i32 {
    if call.parameter("weight_kinds") > 1 || !call.array::<i32>("fixed").is_empty() {
        eprintln!("this solver takes neither fixed nodes nor several kinds of weight");
        return 1;
    }
    let [nodes, edges, parts] = ["nodes", "edges", "parts"].map(|name| call.parameter(name) as usize);
    let (least, most) = (call.array::<i64>("min_part_weights"), call.array::<i64>("max_part_weights"));
    let mut p = Partition {
        node_offsets: call.array("node_offsets"),
        incident_edges: call.array("incident_edges"),
        node_weights: call.array("node_weights"),
        edge_weights: call.array("edge_weights"),
        part_of: vec![0; nodes],
        loads: vec![0; parts],
        pins: vec![vec![0; parts]; edges],
    };
    for node in 0..nodes {
        p.part_of[node] = (0..parts).max_by_key(|&part| most[part] - p.loads[part]).unwrap();
        p.count(node, 1);
    }

    let answer = |p: &Partition| call.answer("partition", &p.part_of.iter().map(|&i| i as i32).collect::<Vec<_>>());
    for _ in 0..call.setting("passes").parse::<u32>().expect("passes must be a whole number") {
        // If time runs out, the last answer that was saved counts.
        if call.time_limit > 0.0 {
            answer(&p);
            call.save();
        }
        for node in 0..nodes {
            let home = p.part_of[node];
            p.count(node, -1);
            // No part may be empty.
            if p.loads[home] >= least[home].max(1) {
                let roomy = (0..parts).filter(|&part| p.loads[part] + p.node_weights[node] <= most[part]);
                p.part_of[node] = roomy.max_by_key(|&part| (p.pull(node, part), part == home)).unwrap_or(home);
            }
            p.count(node, 1);
        }
    }
    answer(&p);
    0
}

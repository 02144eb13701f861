//! Graphs through the binary: the samples, pictures, and mistakes.

use serde_json::json;

use super::scratch;

const SUDOKU: &str = "digits.toml --graph sudoku.json";

#[test]
fn a_sudoku_is_solved_or_proved_impossible() {
    let folder = scratch();
    let solve = |seed: u64| {
        folder.run(&format!("tiles {SUDOKU} --template puzzle.json --seed {seed} -o -")).json()
    };
    let solution = solve(1);
    assert_eq!(solution, solve(2), "the puzzle has one solution");
    let digit = |row: usize, column: usize| {
        solution["nodes"][format!("r{}c{}", row + 1, column + 1)].as_str().unwrap()
    };
    for a in 0..9 {
        let groups: [&dyn Fn(usize) -> (usize, usize); 3] =
            [&|b| (a, b), &|b| (b, a), &|b| (a / 3 * 3 + b / 3, a % 3 * 3 + b % 3)];
        for place in groups {
            let mut digits =
                Vec::from_iter((0..9).map(place).map(|(row, column)| digit(row, column)));
            digits.sort_unstable();
            assert_eq!(digits.concat(), "123456789");
        }
    }

    let givens = folder.json("puzzle.json");
    let (node, right) = solution["nodes"]
        .as_object()
        .unwrap()
        .iter()
        .find(|(node, _)| givens["nodes"].get(node).is_none())
        .unwrap();
    for wrong in (1..=9).map(|digit| digit.to_string()).filter(|digit| right != digit) {
        folder.fails(
            3,
            &format!("tiles {SUDOKU} --template puzzle.json --pin {node}={wrong} -o a.json"),
            &["impossible", "the graph"],
        );
    }
}

#[test]
fn a_large_graph_meets_its_counts_and_stays_connected() {
    let folder = scratch();
    let job = "landscape.toml --graph triangles.json --connect land --count rock=12 --pin 0.0=deep";
    for seed in 1..4 {
        folder.run(&format!("tiles {job} -o a.json --seed {seed}"));
        folder.run(&format!("check a.json --against {job}"));
    }
}

#[test]
fn a_large_map_takes_four_colours() {
    const SIDE: usize = 150;
    let folder = scratch();
    let inner = (0..SIDE * (SIDE - 1)).filter(|node| node % SIDE + 1 < SIDE);
    let edges = inner.flat_map(|node| [1, SIDE, SIDE + 1].map(|step| [node, node + step]));
    // In no useful order.
    let nodes = (0..SIDE * SIDE).map(|node| node * 7919 % (SIDE * SIDE));
    folder.write(
        "g.json",
        json!({ "nodes": Vec::from_iter(nodes), "edges": Vec::from_iter(edges) }).to_string(),
    );
    folder.run("tiles colours.toml --graph g.json -o a.json --seed 1");
    folder.run("check a.json --against colours.toml --graph g.json");
}

#[test]
fn check_and_inspect_speak_of_nodes() {
    let folder = scratch();
    folder.write("g.json", r#"{ "nodes": ["a", "b", "c", 4], "edges": [["a", "b"], ["b", "c"]] }"#);
    folder.write("a.json", r#"{ "nodes": { "a": "red", "b": "red", "c": "pink", "4": "blue" } }"#);
    let faults =
        [r#""red" at node "a" may not touch "red" at node "b""#, r#""pink" at node "c" is not in"#];
    folder.says(5, "check a.json --against colours.toml --graph g.json", &faults);
    let report = folder.report(0, "inspect colours.toml --graph g.json");
    assert_eq!(report["graph"], json!({ "nodes": 4, "edges": 2, "degrees": [0, 2], "parts": 2 }));
    assert_eq!(report["variants"][0]["fits"], json!({ "any": ["yellow", "green", "blue"] }));
}

#[test]
fn a_picture_has_a_figure_for_each_node_and_keeps_names_as_text() {
    let folder = scratch();
    let nodes = json!([
        { "id": "<a> & \u{1}", "position": [0, 0] },
        { "id": "b", "x": 2.5, "y": -1, "mine": true },
        { "id": "c", "outline": [[3, 0], [4, 0], [4, 1]] },
    ]);
    folder.write("g.json", json!({ "nodes": nodes, "edges": [["b", "c"]] }).to_string());
    folder.run("tiles digits.toml --graph g.json --pin c=7 -o a.svg");
    let text = folder.text("a.svg");
    let svg = roxmltree::Document::parse(&text).unwrap();
    let count = |tag| svg.descendants().filter(|node| node.has_tag_name(tag)).count();
    assert_eq!(["circle", "polygon", "line", "text"].map(count), [2, 1, 1, 3]);
    assert!(text.contains("<title>c: 7</title>") && text.contains("&lt;a&gt; &amp;"), "{text}");
}

#[test]
fn graphs_are_read_as_networkx_and_d3_write_them() {
    let folder = scratch();
    let (ids, names) =
        (json!([{ "id": 0 }, { "id": 1 }]), json!([{ "name": "0" }, { "name": "b" }]));
    let grid = json!([{ "id": [0, 0], "pos": [0.5, 1] }, { "id": [0, 1], "pos": [2, 1] }]);
    for (graph, [first, second]) in [
        (
            json!({ "directed": false, "nodes": ids, "edges": [{ "source": 0, "target": 1 }] }),
            ["0", "1"],
        ),
        (json!({ "nodes": ids, "links": [{ "source": 1, "target": 0, "weight": 2 }] }), ["0", "1"]),
        (json!({ "nodes": ids, "links": [{ "source": ids[0], "target": ids[1] }] }), ["0", "1"]),
        (json!({ "nodes": names, "links": [{ "source": 0, "target": 1 }] }), ["0", "b"]),
        (
            json!({ "nodes": grid, "edges": [{ "source": [0, 0], "target": [0, 1] }] }),
            ["0,0", "0,1"],
        ),
    ] {
        folder.write("g.json", graph.to_string());
        folder.run("tiles colours.toml --graph g.json -o a.json");
        let nodes = folder.json("a.json")["nodes"].take();
        assert!(nodes[first].is_string() && nodes[first] != nodes[second], "{graph}");
        folder.write(
            "same.json",
            json!({ "nodes": { first: nodes[first], second: nodes[first] } }).to_string(),
        );
        folder.fails(5, "check same.json --against colours.toml --graph g.json", &[]);
    }
    folder.run("tiles colours.toml --graph g.json -o a.svg");
}

#[test]
fn a_malformed_graph_names_the_place() {
    let folder = scratch();
    for (nodes, edges, phrases) in [
        (r#"["a", "a"]"#, "[]", &["nodes[1]", "nodes[0]"][..]),
        ("[]", "[]", &["empty"]),
        ("{}", "[]", &["not a list"]),
        (r#"["a", 1.5]"#, "[]", &["nodes[1]", "1.5"]),
        (r#"[{ "label": "a" }]"#, "[]", &["nodes[0]", "\"id\""]),
        (r#"[{ "id": "a", "x": 1 }]"#, "[]", &["node \"a\"", "position"]),
        (r#"[{ "id": "a", "outline": [[0, 0]] }]"#, "[]", &["node \"a\"", "outline"]),
        (r#"[{ "id": "a", "position": [1e300, 0] }]"#, "[]", &["node \"a\"", "limit"]),
        (r#"["north", "b"]"#, r#"[["nort", "b"]]"#, &["edges[0]", "\"nort\"", "\"north\""]),
        (r#"["a", "b"]"#, r#"[["a", "b"], ["a", "a"]]"#, &["edges[1]", "itself"]),
        (r#"["a", "b"]"#, r#"[["a", "b", "any"]]"#, &["edges[0]", "FACE, FACE"]),
        (
            r#"["a", "b"]"#,
            r#"[["a", "b", "any", "left"]]"#,
            &["edges[0]", "node \"b\"", "\"left\""],
        ),
        (r#"["a"]"#, r#"[], "version": 2"#, &["version 2"]),
        (r#"["a"]"#, "[,]", &["g.json:1:"]),
    ] {
        folder.write("g.json", format!(r#"{{ "nodes": {nodes}, "edges": {edges} }}"#));
        folder.fails(
            1,
            "tiles colours.toml --graph g.json -o a.json",
            &[&["g.json"], phrases].concat(),
        );
    }
}

#[test]
fn what_a_graph_cannot_do_is_refused_by_name() {
    let folder = scratch();
    for flag in [
        "--chunk 0,0",
        "--size 9",
        "--periodic",
        "--border 1",
        "--refine",
        "--animate a.gif",
        "--scale 2",
    ] {
        let name = flag.split(' ').next().unwrap();
        folder.fails(2, &format!("tiles {SUDOKU} -o a.json {flag}"), &[name, "--graph"]);
    }
    folder.write("bare.json", r#"{ "nodes": ["a"], "edges": [] }"#);
    folder.write("odd.json", r#"{ "nodes": { "r1c1": "ten" } }"#);
    for (line, phrase) in [
        (format!("{SUDOKU} -o a.png"), ".svg"),
        (format!("{SUDOKU} -o a.json --pin r0c1=1"), "no node \"r0c1\""),
        (format!("{SUDOKU} -o a.json --template odd.json"), "node \"r1c1\""),
        ("digits.toml --graph bare.json -o a.svg".into(), "node \"a\""),
        ("rivers.toml -o a.svg".into(), "--graph"),
    ] {
        folder.fails(1, &format!("tiles {line}"), &[phrase]);
    }
    folder.fails(2, "tiles digits.toml -o a.json", &["--graph"]);
    folder.fails(2, "tiles rivers.toml -o a.png --pin a=sea", &["--pin a=sea", "X,Y"]);
}

#[test]
fn a_job_file_keeps_its_graph() {
    let folder = scratch();
    folder.path("jobs/map.toml");
    folder.run(
        "tiles colours.toml --graph provinces.json --pin p1=red -o a.json --save-job jobs/map.toml",
    );
    folder.run("run jobs/map.toml -o b.json");
    assert_eq!(folder.text("a.json"), folder.text("b.json"));
    assert_eq!(folder.json("a.json")["nodes"]["p1"], "red");
}

//! Works out auto-layer tiles as LDtk does.
//!
//! Games read the stored tiles, and LDtk applies the rules again only where a cell or a rule is
//! edited. So a new level must come with the tiles that suit its IntGrid.

use anyhow::{Result, ensure};
use serde_json::{Number, Value};

use super::defs::{Layer, LayerDef, Rule, RuleGroup, Tile, TilesetDef, opaque};
use super::project::{Project, items};

/// In a pattern, any value but 0.
const ANYTHING: u32 = 1_000_001;
/// In a pattern, multiples of this stand for groups of values.
const GROUP_STEP: u32 = 1000;
/// The auto-layer tiles of one layer. Each takes over a kilobyte until it is written.
const MAX_TILES: usize = 1 << 19;
/// LDtk offers no more.
const MAX_OCTAVES: i32 = 10;

/// The rules of one layer, and what they read.
struct Pass<'a> {
    def: &'a LayerDef,
    seed: i64,
    tileset: &'a TilesetDef,
    source: (&'a LayerDef, &'a Layer),
}

/// The auto-layer tiles of one of a level's `layers`, from the bottom up. Cells that are not `due`
/// keep the tiles that they have. `level` gives the biome.
pub fn auto_tiles(
    project: &Project,
    (level, layers): (&Value, &[Layer]),
    index: usize,
    is_due: &dyn Fn([i64; 2]) -> bool,
) -> Result<Vec<Tile>> {
    let (def, layer) = (&project.defs.layers[index], &layers[index]);
    let source = project.layer(def.auto_source_layer_def_uid).unwrap_or(index);
    let Some(tileset) = project.tileset(layer.tileset) else { return Ok(Vec::new()) };
    let pass = Pass {
        def,
        seed: layer.seed.into(),
        tileset,
        source: (&project.defs.layers[source], &layers[source]),
    };
    let groups = def.auto_rule_groups.iter().filter(|group| applies(group, def, layer, level));
    let rules = Vec::from_iter(groups.flat_map(|group| &group.rules).filter(|rule| rule.active));
    let columns = i64::from(layer.columns).max(1);
    let killer =
        project.layer(def.auto_tiles_killed_by_other_layer_uid).map(|index| &layers[index]);
    let killed = killer.iter().flat_map(|layer| {
        let columns = i64::from(layer.columns).max(1);
        layer
            .grid_tiles
            .iter()
            .filter_map(move |tile| tile.d.first().map(|cell| [cell % columns, cell / columns]))
    });
    let killed = ahash::AHashSet::from_iter(killed);

    let mut tiles = layer.auto_layer_tiles.clone();
    tiles
        .retain(|tile| tile.d.get(1).is_some_and(|cell| !is_due([cell % columns, cell / columns])));
    for cell in 0..columns * i64::from(layer.rows) {
        let at = [cell % columns, cell / columns];
        for rule in rules.iter().take_while(|_| is_due(at) && !killed.contains(&at)) {
            let before = tiles.len();
            for flips in (0..4)
                .filter(|flips| (flips & 1 == 0 || rule.flip_x) && (flips & 2 == 0 || rule.flip_y))
            {
                if (tiles.len() == before || !rule.break_on_match) && pass.matches(rule, at, flips)
                {
                    tiles.extend(pass.tiles(rule, at, cell, flips));
                }
            }
            if tiles.len() > before && (rule.break_on_match || pass.hides(rule, &tiles[before..])) {
                break;
            }
        }
        ensure!(
            tiles.len() <= MAX_TILES,
            "layer {:?} would have more than the limit of {MAX_TILES} auto-layer tiles; lower --size",
            def.identifier
        );
    }
    // The first rule is drawn last.
    let ranks = ahash::AHashMap::from_iter(
        rules.iter().rev().enumerate().map(|(rank, rule)| (i64::from(rule.uid), rank)),
    );
    tiles.sort_by_key(|tile| (ranks.get(&tile.d[0]).copied(), tile.d[1]));
    Ok(tiles)
}

fn applies(group: &RuleGroup, def: &LayerDef, layer: &Layer, level: &Value) -> bool {
    let field = items(&level["fieldInstances"])
        .iter()
        .find(|field| def.biome_field_uid.is_some_and(|uid| field["defUid"] == uid));
    let Some(field) = field.filter(|_| group.active && !group.required_biome_values.is_empty())
    else {
        return (group.active && !group.is_optional) || layer.optional_rules.contains(&group.uid);
    };
    let has = |biome: &String| {
        field["__value"] == *biome || items(&field["__value"]).iter().any(|it| it == biome)
    };
    let mut required = group.required_biome_values.iter();
    if group.biome_requirement_mode == 0 { required.any(has) } else { required.all(has) }
}

impl Pass<'_> {
    fn matches(&self, rule: &Rule, at @ [x, y]: [i64; 2], flips: u8) -> bool {
        let steps = [rule.x_modulo, rule.y_modulo].map(|step| i64::from(step.max(1)));
        let is_on_step = |axis: usize, checker: &str, offset: i16| match rule.checker == checker {
            true => (at[axis] + at[1 - axis] / steps[1 - axis] % 2) % steps[axis] == 0,
            false => (at[axis] - i64::from(offset)) % steps[axis] == 0,
        };
        let ((def, layer), side) = (self.source, i64::from(rule.size));
        let fits = |(index, &wanted): (i64, &i32)| {
            let [across, down] = flipped([index % side - side / 2, index / side - side / 2], flips);
            let (x, y, columns) = (x + across, y + down, i64::from(layer.columns));
            let inside = ((0..columns).contains(&x) && y >= 0)
                .then(|| layer.int_grid_csv.get((y * columns + x) as usize));
            let Some(value) = inside.flatten().copied().or(rule.out_of_bounds_value) else {
                return false;
            };
            let is_found = match wanted.unsigned_abs() {
                ANYTHING => value != 0,
                group @ GROUP_STEP.. => (def.int_grid_values.iter()).any(|known| {
                    known.value == value && known.group_uid == i64::from(group / GROUP_STEP) - 1
                }),
                wanted => value == wanted,
            };
            is_found == (wanted > 0)
        };
        !rule.tile_rects_ids.is_empty()
            && is_on_step(0, "Horizontal", rule.x_offset)
            && is_on_step(1, "Vertical", rule.y_offset)
            && (0..).zip(&rule.pattern).filter(|&(_, &wanted)| wanted != 0).all(fits)
            && (random(self.seed + i64::from(rule.uid), at, 100) as f64) < rule.chance * 100.0
            && (!rule.perlin_active || noise(self.seed, rule, at) >= 0.0)
    }

    fn tiles<'a>(
        &'a self,
        rule: &'a Rule,
        at: [i64; 2],
        cell: i64,
        flips: u8,
    ) -> impl Iterator<Item = Tile> + 'a {
        let (seed, grid) = (self.seed + i64::from(rule.uid), i64::from(self.def.grid_size));
        let choices = &rule.tile_rects_ids;
        let ids = choices[random(seed + i64::from(flips), at, choices.len() as i64) as usize]
            .iter()
            .map(|&id| u32::from(id));
        let jitter = |seed, offset: i16, low: i16, high: i16| {
            i64::from(offset)
                + i64::from(low)
                + random(seed, at, i64::from(high) - i64::from(low) + 1)
        };
        let shift = [
            jitter(
                seed + i64::from(flips),
                rule.tile_x_offset,
                rule.tile_random_x_min,
                rule.tile_random_x_max,
            ),
            jitter(seed + 1, rule.tile_y_offset, rule.tile_random_y_min, rule.tile_random_y_max),
        ];
        let places = |axis: usize| ids.clone().map(move |id| self.tileset.place(id)[axis]);
        let spans = [0, 1]
            .map(|axis| [places(axis).min(), places(axis).max()].map(Option::unwrap_or_default));
        let pivots = [(rule.pivot_x, self.def.tile_pivot_x), (rule.pivot_y, self.def.tile_pivot_y)];
        ids.clone().map(move |t| {
            let in_stamp = |axis: usize| {
                let ([first, last], (pivot, own)) = (spans[axis], pivots[axis]);
                let cells = (self.tileset.place(t)[axis] - first) as f64
                    - pivot * (last - first) as f64
                    + own;
                if rule.tile_mode == "Stamp" { i64::from((cells * grid as f64) as i32) } else { 0 }
            };
            let offset = flipped([0, 1].map(|axis| in_stamp(axis) + shift[axis]), flips);
            let a = rule
                .alpha
                .filter(|&alpha| alpha < 1.0)
                .and_then(Number::from_f64)
                .unwrap_or_else(opaque);
            let px = [0, 1].map(|axis| at[axis] * grid + offset[axis]);
            Tile { px, src: self.tileset.source(t), f: flips, t, d: vec![rule.uid.into(), cell], a }
        })
    }

    /// Whether a rule's tiles cover their cell, so that later rules would not show.
    fn hides(&self, rule: &Rule, tiles: &[Tile]) -> bool {
        let opaque = self
            .tileset
            .cached_pixel_data
            .as_ref()
            .map_or(&[][..], |data| data.opaque_tiles.as_bytes());
        let jitters = [
            rule.tile_random_x_min,
            rule.tile_random_x_max,
            rule.tile_random_y_min,
            rule.tile_random_y_max,
        ];
        (jitters, rule.tile_x_offset, rule.tile_y_offset) == ([0; 4], 0, 0)
            && rule.alpha.is_none_or(|alpha| alpha >= 1.0)
            && tiles.iter().any(|tile| opaque.get(tile.t as usize) == Some(&b'1'))
    }
}

fn flipped([x, y]: [i64; 2], flips: u8) -> [i64; 2] {
    [if flips & 1 == 0 { x } else { -x }, if flips & 2 == 0 { y } else { -y }]
}

/// LDtk's number below `count` for a cell. LDtk runs as JavaScript, so its second product is rounded
/// to a double before it is cut to 32 bits.
fn random(seed: i64, [x, y]: [i64; 2], count: i64) -> i64 {
    let hash = (seed + x * 374_761_393 + y * 668_265_263) as i32;
    let hash = (f64::from(hash ^ (hash >> 13)) * 1_274_126_177.0) as i64 as i32;
    i64::from(hash ^ (hash >> 16)) % count.max(1)
}

/// Perlin noise of the rule's scale. Its gradients are not LDtk's, so its patches lie elsewhere.
fn noise(seed: i64, rule: &Rule, at: [i64; 2]) -> f64 {
    let octave = |octave: i32| {
        let (seed, zoom) = (
            seed + i64::from(rule.perlin_seed as i32) + 2 * i64::from(octave),
            f64::from(1 << octave),
        );
        let point = at.map(|cell| cell as f64 * rule.perlin_scale * zoom);
        let corner = |corner: [u8; 2]| {
            let node = [0, 1].map(|axis| point[axis].floor() + f64::from(corner[axis]));
            let from = [0, 1].map(|axis| point[axis] - node[axis]);
            let slope = |axis: usize| {
                random(seed + axis as i64, node.map(|it| (it as i32).into()), 201) as f64 - 100.0
            };
            let fade =
                from.map(|it| 1.0 - it.abs()).map(|t| t * t * t * (t * (6.0 * t - 15.0) + 10.0));
            (slope(0) * from[0] + slope(1) * from[1]) * fade[0] * fade[1]
        };
        [[0, 0], [1, 0], [0, 1], [1, 1]].map(corner).iter().sum::<f64>() / zoom
    };
    (0..(rule.perlin_octaves as i32).min(MAX_OCTAVES)).map(octave).sum()
}

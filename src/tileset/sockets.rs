//! Sockets, and which of them fit.

use ahash::{AHashMap, AHashSet};

use crate::geometry::{Pose, Ring};

/// A socket on a turned or mirrored variant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct PosedSocket {
    pub socket: u32,
    mirrored: bool,
    /// Which way it points. Only directional sockets on up and down faces have this.
    heading: Option<u8>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Sockets {
    pub names: Vec<String>,
    numbers: AHashMap<String, u32>,
    /// The partners of the sockets that connections name, in rising order.
    connections: AHashMap<u32, Vec<u32>>,
    mirrors: AHashMap<u32, u32>,
    directional: AHashSet<u32>,
}

impl Sockets {
    pub fn number(&mut self, name: &str) -> u32 {
        *self.numbers.entry(name.to_owned()).or_insert_with(|| {
            self.names.push(name.to_owned());
            self.names.len() as u32 - 1
        })
    }

    pub fn connect(&mut self, pairs: &[[String; 2]]) {
        for [a, b] in pairs {
            let (a, b) = (self.number(a), self.number(b));
            self.connections.entry(a).or_default().push(b);
            self.connections.entry(b).or_default().push(a);
        }
        for partners in self.connections.values_mut() {
            partners.sort_unstable();
            partners.dedup();
        }
    }

    /// Returns false if either socket already has another mirror image.
    pub fn set_mirrors(&mut self, a: &str, b: &str) -> bool {
        let (a, b) = (self.number(a), self.number(b));
        *self.mirrors.entry(a).or_insert(b) == b && *self.mirrors.entry(b).or_insert(a) == a
    }

    pub fn set_directional(&mut self, name: &str) {
        let socket = self.number(name);
        self.directional.insert(socket);
    }

    pub fn posed(&self, socket: u32, ring: Ring, pose: Pose, vertical: bool) -> PosedSocket {
        PosedSocket {
            socket,
            mirrored: ring.is_mirrored(pose),
            heading: (vertical && self.directional.contains(&socket)).then(|| ring.heading(pose)),
        }
    }

    pub fn fit(&self, a: PosedSocket, b: PosedSocket, vertical: bool) -> bool {
        if a.heading.zip(b.heading).is_some_and(|(a, b)| a != b) {
            return false;
        }
        if a.mirrored == b.mirrored {
            return self.joined(a.socket, b.socket);
        }
        [(a, b), (b, a)].into_iter().any(|(one, other)| {
            self.mirror_image(one.socket, vertical)
                .is_some_and(|image| self.joined(image, other.socket))
        })
    }

    /// Every socket that `socket` fits in some pose, and perhaps a few more.
    pub fn candidates(&self, socket: u32) -> Vec<u32> {
        let with_mirror =
            |socket: u32| [socket].into_iter().chain(self.mirrors.get(&socket).copied());
        let mut found: Vec<u32> = with_mirror(socket)
            .flat_map(|own| self.connections.get(&own).cloned().unwrap_or(vec![own]))
            .flat_map(with_mirror)
            .collect();
        found.sort_unstable();
        found.dedup();
        found
    }

    fn joined(&self, a: u32, b: u32) -> bool {
        match self.connections.get(&a) {
            Some(partners) => partners.binary_search(&b).is_ok(),
            None => a == b,
        }
    }

    /// What a socket looks like in a mirror, if that is known. A side that fits itself must be
    /// symmetric, and so must a top or bottom that has no direction.
    fn mirror_image(&self, socket: u32, vertical: bool) -> Option<u32> {
        let symmetric = if vertical {
            !self.directional.contains(&socket)
        } else {
            self.joined(socket, socket)
        };
        let declared = self.mirrors.get(&socket).copied();
        declared.or(symmetric.then_some(socket))
    }
}

//! A hash that stands for a thing's whole content.

use sha2::{Digest as _, Sha256};
use std::hash::{Hash, Hasher};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Digest([u8; 32]);

#[derive(Default)]
pub(crate) struct Digester(Vec<u8>);

impl Hasher for Digester {
    fn write(&mut self, bytes: &[u8]) {
        self.0.extend_from_slice(bytes);
    }

    fn finish(&self) -> u64 {
        let Digest([a, b, c, d, e, f, g, h, ..]) = self.digest();
        u64::from_le_bytes([a, b, c, d, e, f, g, h])
    }
}

impl Digester {
    pub(crate) fn add(&mut self, content: impl Hash) {
        content.hash(self);
    }

    pub(crate) fn digest(&self) -> Digest {
        Digest(Sha256::digest(&self.0).into())
    }
}

impl Digest {
    /// Its start as text, which is enough to tell apart the states of one page.
    pub(crate) fn short(&self) -> String {
        crate::text::hexadecimal(&self.0[..8])
    }

    pub(crate) fn of(content: impl Hash) -> Self {
        let mut digester = Digester::default();
        digester.add(content);
        digester.digest()
    }
}

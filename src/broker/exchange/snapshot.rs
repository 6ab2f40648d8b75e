//! An exchange in a snapshot. Its index is left out, and made again by binding in the right order.

use std::io::{Read, Result, Write};

use borsh::{BorshDeserialize, BorshSerialize};

use super::{Exchange, Index, Ring};
use crate::encoding::read;

impl BorshSerialize for Exchange {
    fn serialize<W: Write>(&self, writer: &mut W) -> Result<()> {
        let Self {
            address,
            kind,
            is_delayed,
            type_name,
            durable,
            auto_delete,
            internal,
            arguments,
            policies,
            bindings,
            index,
            has_hidden_keys,
        } = self;
        (address, kind, is_delayed, type_name, durable, auto_delete, internal, arguments, policies)
            .serialize(writer)?;
        has_hidden_keys.serialize(writer)?;
        match index {
            // Bindings with the same pattern match in the order in which they were made.
            Index::Topic(trie) => Vec::from_iter(trie.values()).serialize(writer),
            // Not every binding has buckets, and after a restart not all buckets have a binding.
            Index::ConsistentHash(ring) => (bindings, Vec::from_iter(ring.bindings())).serialize(writer),
            Index::Direct(_) | Index::ModulusHash(_) | Index::Scan => bindings.serialize(writer),
        }
    }
}

impl BorshDeserialize for Exchange {
    fn deserialize_reader<R: Read>(reader: &mut R) -> Result<Self> {
        let mut exchange = Self::new(read(reader)?, read(reader)?);
        exchange.is_delayed = read(reader)?;
        exchange.type_name = read(reader)?;
        exchange.durable = read(reader)?;
        exchange.auto_delete = read(reader)?;
        exchange.internal = read(reader)?;
        exchange.arguments = read(reader)?;
        exchange.policies = read(reader)?;
        exchange.has_hidden_keys = read(reader)?;
        for _ in 0..read::<u32>(reader)? {
            exchange.add_binding(read(reader)?);
        }
        if let Index::ConsistentHash(ring) = &mut exchange.index {
            *ring = Ring::default();
            for _ in 0..read::<u32>(reader)? {
                ring.insert(read(reader)?);
            }
        }
        Ok(exchange)
    }
}

//! `x-consistent-hash`: a binding's key is its number of buckets, and a hash of the message picks one bucket.

use std::rc::Rc;

use super::{Bucket, Share, jump, phash2::TermHash};
use crate::{
    amqp::{ExchangeFault, Fault, Name, Properties, Table, Unsimulated, Value, erlang},
    broker::{Binding, Profile},
    shared_map::SharedSet,
};

pub const HASH_HEADER: &str = "hash-header";
pub const HASH_PROPERTY: &str = "hash-property";
pub const HASHED_PROPERTIES: &[&str] = &["correlation_id", "message_id", "timestamp"];
/// It gives all bindings an equal share.
pub const USUAL_WEIGHT: &str = "1";

/// RabbitMQ 4.2.5 has no limit, but stores every bucket, and would run out of memory before this.
const MOST_WEIGHT: u32 = 1_000_000_000;

/// What an exchange hashes of a message.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HashedPart<'a> {
    Key,
    Header(&'a str),
    Property(&'a str),
}

impl<'a> HashedPart<'a> {
    pub(super) fn of(arguments: &'a Table) -> Result<Self, Fault> {
        let text = |name| {
            let crash = Fault::Exchange(ExchangeFault::NotText(name));
            arguments.get(name).map(|value| value.as_text().ok_or(crash)).transpose()
        };
        match (text(HASH_HEADER)?, text(HASH_PROPERTY)?) {
            (None, None) => Ok(Self::Key),
            (Some(header), None) => Ok(Self::Header(header)),
            (None, Some(property)) if HASHED_PROPERTIES.contains(&property) => Ok(Self::Property(property)),
            (None, Some(other)) => Err(Fault::Exchange(ExchangeFault::UnsupportedProperty(other.into()))),
            (Some(_), Some(_)) => Err(Fault::Exchange(ExchangeFault::HeaderAndProperty)),
        }
    }

    /// Returns it as the plugin sees it. What is missing is void, and so always has the same bucket.
    pub fn value(self, keys: &[Name], properties: &Properties) -> Value {
        let text = |name: &Name| Value::long_string(&name.to_bytes());
        let found = match self {
            Self::Key => keys.first().map(text),
            Self::Header(name) => properties.header(name).cloned(),
            Self::Property("correlation_id") => properties.correlation_id.as_ref().map(text),
            Self::Property("message_id") => properties.message_id.as_ref().map(text),
            Self::Property(_) => properties.timestamp.map(|seconds| Value::text(&seconds.to_string())),
        };
        found.unwrap_or(Value::Void)
    }
}

/// An integer is its own seed, and of an array or a table only the first entry counts.
fn seed(value: &Value) -> u32 {
    let hash = TermHash::default();
    let of_first_entry = match value {
        Value::Int(number) => return number.get() as u32,
        Value::Timestamp(seconds) => return seconds.wrapping_mul(1000) as u32,
        Value::Array(items) => items.first().map(|item| hash.array_item(item)),
        Value::Table(table) => table.iter().next().map(|(name, value)| hash.table_entry(name, value)),
        _ => None,
    };
    of_first_entry.unwrap_or_else(|| hash.value(value)).finish()
}

pub(super) fn is_empty_list(value: &Value) -> bool {
    matches!(value, Value::Array(items) if items.is_empty())
        || matches!(value, Value::Table(table) if table.is_empty())
}

pub fn is_weight(key: &Name, profile: &Profile) -> bool {
    check_weight(key, profile).is_ok()
}

pub(super) fn check_weight(key: &Name, profile: &Profile) -> Result<(), Fault> {
    let weight =
        erlang::parse_integer(key).ok_or(Fault::Exchange(ExchangeFault::WeightNotInteger(key.clone())))?;
    match profile.most_hash_weight {
        _ if weight < 1 => Err(Fault::Exchange(ExchangeFault::WeightTooLow)),
        Some(most) if weight > most.into() => Err(Fault::Exchange(ExchangeFault::WeightTooHigh(most))),
        _ if weight > MOST_WEIGHT.into() => Err(Fault::NotSimulated(Unsimulated::HashWeight(MOST_WEIGHT))),
        _ => Ok(()),
    }
}

/// The buckets, in the order in which their bindings were made. A destination has at most one run of them.
#[derive(Clone, Debug, Default)]
pub(super) struct Ring {
    runs: Vec<Run>,
    /// The bindings of the runs again, sorted by destination.
    owners: SharedSet<Rc<Binding>>,
}

#[derive(Clone, Debug)]
struct Run {
    binding: Rc<Binding>,
    /// The number of buckets in this run and those before it.
    end: u64,
}

fn weight(binding: &Binding) -> u64 {
    binding.key.parse().expect("the weight was checked when it was bound")
}

impl Ring {
    pub fn buckets(&self) -> u64 {
        self.runs.last().map_or(0, |run| run.end)
    }

    /// Lists the bindings that have buckets, in the order of those.
    pub fn bindings(&self) -> impl Iterator<Item = &Rc<Binding>> {
        self.runs.iter().map(|run| &run.binding)
    }

    /// A further binding to the same destination adds nothing.
    pub fn insert(&mut self, binding: Rc<Binding>) {
        if self.owner_for(&binding).is_none() {
            self.owners.insert(binding.clone());
            self.runs.push(Run { end: self.buckets() + weight(&binding), binding });
        }
    }

    /// The destination loses its buckets with any of its bindings, unless one of `the_rest` may keep them.
    pub fn unbind(&mut self, binding: &Binding, the_rest: &SharedSet<Rc<Binding>>, profile: &Profile) {
        let first = Binding { arguments: Table::new(), ..binding.clone() };
        let next = the_rest.first_from(&first);
        match next.filter(|it| it.destination == binding.destination && it.key == binding.key) {
            Some(heir) if profile.same_key_keeps_buckets => self.hand_over(binding, heir),
            _ => self.remove(binding),
        }
    }

    fn hand_over(&mut self, binding: &Binding, heir: &Rc<Binding>) {
        if let Some(run) = self.runs.iter_mut().find(|run| *run.binding == *binding) {
            self.owners.remove(binding);
            self.owners.insert(heir.clone());
            run.binding = heir.clone();
        }
    }

    /// All later buckets move down.
    fn remove(&mut self, binding: &Binding) {
        let Some(index) = self.runs.iter().position(|run| run.binding.destination == binding.destination)
        else {
            return;
        };
        let owner = self.runs.remove(index).binding;
        self.owners.remove(&owner);
        let freed = weight(&owner);
        self.runs[index..].iter_mut().for_each(|run| run.end -= freed);
    }

    /// At a restart, each destination that is bound and has no buckets gets those of its first key.
    pub fn mend(&mut self, bindings: &SharedSet<Rc<Binding>>) {
        let mut missing: Vec<_> =
            bindings.iter().filter(|it| self.owner_for(it).is_none()).cloned().collect();
        missing.sort_by(|a, b| {
            (&a.key, a.destination.erlang_order()).cmp(&(&b.key, b.destination.erlang_order()))
        });
        missing.into_iter().for_each(|binding| self.insert(binding));
    }

    pub fn choose(&self, value: &Value) -> Option<Bucket<'_>> {
        let number = jump::bucket(seed(value), self.buckets());
        let run = self.runs.get(self.runs.partition_point(|run| run.end <= number))?;
        Some(Bucket { number, total: self.buckets(), binding: &run.binding })
    }

    pub fn share(&self, binding: &Binding) -> Share {
        let has_run = self.owner_for(binding).is_some_and(|owner| **owner == *binding);
        Share { buckets: if has_run { weight(binding) } else { 0 }, total: self.buckets() }
    }

    /// Finds the binding that gave this one's destination its buckets.
    fn owner_for(&self, binding: &Binding) -> Option<&Rc<Binding>> {
        let first = Binding { key: Name::default(), arguments: Table::new(), ..binding.clone() };
        self.owners.first_from(&first).filter(|it| it.destination == binding.destination)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::amqp::Integer;

    /// Scripts cannot hold most of these types. The buckets are those that Erlang/OTP 27 gives.
    #[test]
    fn every_type_of_value_has_the_bucket_that_erlang_gives() {
        let (float, double) = (|it: f32| Value::Float(it.to_bits()), |it: f64| Value::Double(it.to_bits()));
        let decimal = |digits| Value::Decimal { scale: 2, digits };
        let array = |item| Value::Array(vec![item]);
        let nested = Value::Array(vec![Value::Int(Integer::U16(9)), Value::Void]);
        for (value, bucket) in [
            (Value::text(""), 429_670_698),
            (Value::text("customer-1"), 457_498_433),
            (Value::Bytes([255, 0].into()), 870_133_425),
            (Value::Void, 1_483_566),
            (Value::Bool(true), 202_750_608),
            (Value::Int(Integer::U8(7)), 460_402_291),
            (Value::Int(Integer::I16(-7)), 340_921_305),
            (double(1.5), 398_959_160),
            (double(-0.0), 832_969_179),
            (float(0.1), 330_550_296),
            (decimal(314), 709_459_576),
            (decimal(4_000_000_000), 711_067_523),
            (Value::Timestamp(1_700_000_000), 445_622_987),
            (Value::Timestamp(u64::MAX), 146_289_903),
            (array(Value::Int(Integer::I8(-3))), 134_953_591),
            (array(Value::Timestamp(u64::MAX)), 942_717_391),
            (array(Value::long(i64::MIN)), 122_373_204),
            (array(float(1.5)), 568_296_769),
            (array(decimal(314)), 584_279_443),
            (array(Value::Bytes([255].into())), 837_716_483),
            (Value::Table([("a".into(), nested)].into()), 275_451_624),
            (Value::Array(Vec::new()), 90_549_070),
        ] {
            assert_eq!(jump::bucket(seed(&value), 1_000_000_000), bucket, "{value:?}");
        }
    }
}

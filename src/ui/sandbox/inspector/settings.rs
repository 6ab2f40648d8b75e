//! The common settings of queues and exchanges, for one or for several at once. Each is a view of an argument.

use yew::prelude::*;

use crate::{
    amqp::{Name, Table, Value},
    broker::{
        ALTERNATE_EXCHANGE, DEAD_LETTER_EXCHANGE, DEAD_LETTER_KEY, DELIVERY_LIMIT, ExchangeKind, MAX_AGE,
        MAX_BYTES, MAX_LENGTH, MAX_PRIORITY, MESSAGE_TTL, OVERFLOW, Overflow, Policy, QUEUE_TYPE, Queue,
        QueueKind, SINGLE_ACTIVE,
    },
    editor::inspector::{DeadLetterTarget, Unit, ValueKind, exchange_names, put_argument, queue_names},
    sim::{ExchangeSpec, QueueSpec},
    text::{
        Arg, Phrase, common,
        inspector::{Caption, arguments, broker, code, settings as words, topology},
        picture,
    },
    ui::{
        field::FieldOptions,
        form::{Form, named, stack, when},
        sandbox::SandboxView,
    },
};

/// No more queues than this are offered as the target of dead letters.
const MOST_QUEUES: usize = 100;

/// The arguments of some queues, and what the broker makes of them.
struct Queues<'a> {
    view: &'a SandboxView<'a>,
    tables: Form<Vec<Table>>,
    kinds: Vec<QueueKind>,
    /// These are the ones that the broker has.
    declared: Vec<&'a Queue>,
}

pub fn of_queues(view: &SandboxView, specs: &Form<Vec<QueueSpec>>) -> Html {
    let simulation = view.workbench.with_later_edits();
    let kind_of = |spec: &QueueSpec| simulation.queue_kind(spec).unwrap_or(QueueKind::Classic);
    let tables = specs.value.iter().map(|spec| spec.arguments.clone()).collect();
    let queues = Queues {
        view,
        tables: specs.with(tables, |specs, tables: Vec<_>| {
            specs.iter_mut().zip(tables).for_each(|(it, new)| it.arguments = new)
        }),
        kinds: specs.value.iter().map(kind_of).collect(),
        declared: specs.value.iter().filter_map(|spec| simulation.queue(&spec.address())).collect(),
    };
    let kind = specs.shared(
        |spec| Name::from(kind_of(spec).name()),
        |spec, kind| put_argument(&mut spec.arguments, QUEUE_TYPE, Some(Value::text(&kind))),
    );
    let is_log = queues.kinds.iter().all(|kind| kind.is_log());
    stack([
        kind.choice(
            Caption { label: topology::kind(), help: arguments::help(QUEUE_TYPE) },
            QueueKind::NAMES.map(Name::from),
            named,
        ),
        queues.amount(MESSAGE_TTL, words::ttl(), Unit::Milliseconds),
        queues.amount(MAX_LENGTH, words::length(), Unit::Count),
        queues.overflow(),
        queues.dead_letters(&specs.value),
        queues.amount(MAX_PRIORITY, words::priorities(), Unit::Count),
        queues.amount(DELIVERY_LIMIT, words::delivery_limit(), Unit::Limit),
        queues.amount(MAX_AGE, words::age(), Unit::Age),
        when(is_log, || queues.amount(MAX_BYTES, words::size(), Unit::Bytes)),
        flags([shared!(specs, durable).flag(topology::durable()), queues.single_active()]),
        when(queues.kinds.iter().any(|kind| *kind != queues.kinds[0]), || {
            view.language.hint(words::types_differ())
        }),
    ])
}

/// Checkboxes stand side by side where they fit.
pub fn flags(checkboxes: impl IntoIterator<Item = Html>) -> Html {
    html! { <div class="flags">{ stack(checkboxes) }</div> }
}

impl Queues<'_> {
    /// Draws the control if all their types take the argument, and says under it what a policy makes of it.
    fn setting(&self, argument: &'static str, unit: Option<Unit>, control: &dyn Fn() -> Html) -> Html {
        when(self.kinds.iter().all(|kind| kind.arguments().contains(&argument)), || {
            let note = self.policy_for(argument).map(|(policy, value)| {
                let raw = || code(&ValueKind::show(value));
                policy_note(self.view, policy, unit.map_or_else(raw, |unit| words::value(unit, value)))
            });
            stack([control(), note.unwrap_or_default()])
        })
    }

    /// Gives the policy that decides the setting, if it is the same for all.
    fn policy_for(&self, argument: &str) -> Option<(&Policy, &Value)> {
        let first = self.declared.first()?.policy_for(argument);
        first.filter(|_| self.declared.iter().all(|queue| queue.policy_for(argument) == first))
    }

    fn argument(&self, name: &'static str) -> Form<Option<Value>> {
        self.tables
            .shared(|table| table.get(name).cloned(), move |table, value| put_argument(table, name, value))
    }

    /// An empty field shows what holds without the argument.
    fn amount(&self, argument: &'static str, caption: Caption, unit: Unit) -> Html {
        self.setting(argument, Some(unit), &|| {
            let form = self.argument(argument);
            let shown = Option::as_ref(&form.value).map(|value| words::value(unit, value));
            let in_effect = self.declared.first().and_then(|queue| queue.settings.get(argument));
            let placeholder = match in_effect.filter(|_| shown.is_none()) {
                Some(_)
                    if self
                        .declared
                        .iter()
                        .any(|it| it.policy_for(argument) != self.policy_for(argument)) =>
                {
                    words::mixed()
                }
                Some(value) => words::value(unit, &value),
                None if unit == Unit::Milliseconds => words::never(),
                None => words::unset(),
            };
            form.amount(caption.clone(), shown, Some(placeholder), move |text| unit.read(text))
        })
    }

    /// It matters only to a queue that has a limit.
    fn overflow(&self) -> Html {
        let has_limit = self.declared.iter().any(|queue| queue.settings.get(OVERFLOW).is_some());
        let is_set = self.tables.value.iter().any(|table| table.contains_key(OVERFLOW));
        when(has_limit || is_set, || {
            self.setting(OVERFLOW, None, &|| {
                let profile = self.view.workbench.design().rabbitmq.profile();
                let is_obeyed = |it: &Overflow| {
                    self.kinds.iter().all(|kind| kind.overflows(profile).any(|own| own == *it))
                };
                let overflows: Vec<_> = self.kinds[0].overflows(profile).filter(is_obeyed).collect();
                let by_policy = self.policy_for(OVERFLOW).is_some();
                // Without a policy, no argument comes to the same as `drop-head`.
                let usual = Value::text(Overflow::DropHead.name());
                let named =
                    overflows.iter().map(|it| Value::text(it.name())).filter(|it| by_policy || *it != usual);
                let label = |value: &Option<Value>| {
                    let name = ValueKind::show(value.as_ref().unwrap_or(&usual));
                    match overflows.iter().find(|it| it.name() == name) {
                        _ if by_policy && value.is_none() => self.view.text(words::by_policy()),
                        Some(overflow) => self.view.text(words::overflow_name(*overflow)),
                        None => name.into(),
                    }
                };
                self.argument(OVERFLOW).choice(
                    words::overflow(),
                    [None].into_iter().chain(named.map(Some)),
                    label,
                )
            })
        })
    }

    fn dead_letters(&self, specs: &[QueueSpec]) -> Html {
        let (design, vhost) = (self.view.workbench.design(), &specs[0].vhost);
        let target = self.tables.shared(DeadLetterTarget::of, |table, target| target.put(table));
        let choice = || {
            let exchanges = exchange_names(design, vhost).into_iter().map(DeadLetterTarget::Exchange);
            let others =
                queue_names(design, vhost).into_iter().filter(|name| specs.iter().all(|it| it.name != *name));
            let targets = exchanges.chain(others.take(MOST_QUEUES).map(DeadLetterTarget::Queue));
            let label = |target: &DeadLetterTarget| match target {
                DeadLetterTarget::Nowhere => {
                    nowhere(self.view, self.policy_for(DEAD_LETTER_EXCHANGE).is_some())
                }
                DeadLetterTarget::Exchange(name) => exchange_label(self.view, name),
                DeadLetterTarget::Queue(name) => self.view.text(words::queue_named(name)),
            };
            target.choice(
                words::dead_letters(),
                [DeadLetterTarget::Nowhere].into_iter().chain(targets),
                label,
            )
        };
        let key = || {
            let options = FieldOptions { placeholder: Some(words::own_key()), ..FieldOptions::default() };
            as_name(&self.argument(DEAD_LETTER_KEY)).field_with(words::dead_letter_key(), options)
        };
        let has_exchange = matches!(*target.value, DeadLetterTarget::Exchange(_)) && !target.context.is_mixed;
        when(specs.iter().all(|spec| spec.vhost == *vhost), || {
            stack([
                self.setting(DEAD_LETTER_EXCHANGE, None, &choice),
                when(has_exchange, || self.setting(DEAD_LETTER_KEY, None, &key)),
            ])
        })
    }

    fn single_active(&self) -> Html {
        self.setting(SINGLE_ACTIVE, None, &|| {
            let is_on = |table: &Table| table.get(SINGLE_ACTIVE) == Some(&Value::Bool(true));
            let put = |table: &mut Table, on: bool| {
                put_argument(table, SINGLE_ACTIVE, on.then_some(Value::Bool(true)))
            };
            self.tables.shared(is_on, put).flag(words::single_active())
        })
    }
}

pub fn of_exchanges(view: &SandboxView, specs: &Form<Vec<ExchangeSpec>>) -> Html {
    let (design, first) = (view.workbench.design(), &specs.value[0]);
    let kinds = ExchangeKind::ALL.into_iter().filter(|it| it.exists_on(design.rabbitmq.profile()));
    let kinds =
        kinds.chain(specs.value.iter().all(|it| it.unknown_type.is_some()).then_some(ExchangeKind::Unknown));
    let label = |kind: &ExchangeKind| named(&ExchangeSpec { kind: *kind, ..first.clone() }.type_name());
    let kind = specs.shared(|spec| spec.kind, ExchangeSpec::set_kind);
    stack([
        kind.choice(topology::exchange_kind(topology::kind(), first.kind), kinds, label),
        when(specs.value.iter().all(|spec| spec.vhost == first.vhost), || alternate(view, specs)),
        shared!(specs, durable).flag(topology::exchange_durable()),
    ])
}

fn alternate(view: &SandboxView, specs: &Form<Vec<ExchangeSpec>>) -> Html {
    let (broker, first) = (view.workbench.with_later_edits().broker(), &specs.value[0]);
    let argument = specs.shared(
        |spec| spec.arguments.get(ALTERNATE_EXCHANGE).cloned(),
        |spec, value| put_argument(&mut spec.arguments, ALTERNATE_EXCHANGE, value),
    );
    let alone =
        broker.exchange(&first.address()).filter(|_| specs.value.len() == 1 && argument.value.is_none());
    let by_policy = alone.and_then(|exchange| exchange.policies.user.as_deref().zip(exchange.alternate()));
    let names = exchange_names(view.workbench.design(), &first.vhost).into_iter();
    let others = names.filter(|name| specs.value.iter().all(|spec| spec.name != *name)).map(Some);
    let label = |name: &Option<Name>| {
        name.as_ref().map_or_else(|| nowhere(view, by_policy.is_some()), |name| exchange_label(view, name))
    };
    stack([
        as_name(&argument).choice(words::alternate(), [None].into_iter().chain(others), label),
        stack(
            by_policy
                .map(|(policy, name)| policy_note(view, policy, common::verbatim(common::exchange(&name)))),
        ),
    ])
}

fn as_name(argument: &Form<Option<Value>>) -> Form<Option<Name>> {
    let name = Option::as_ref(&argument.value).map(|value| Name::clipped(&ValueKind::show(value)));
    argument.with(name, |value, name| *value = name.as_deref().map(Value::text))
}

fn nowhere(view: &SandboxView, by_policy: bool) -> AttrValue {
    view.text(if by_policy { words::by_policy() } else { words::unset() })
}

fn exchange_label(view: &SandboxView, name: &Name) -> AttrValue {
    if name.is_empty() { view.text(picture::default_name()) } else { named(name) }
}

fn policy_note(view: &SandboxView, policy: &Policy, value: Phrase) -> Html {
    let sentence = words::from_policy(broker::tier_name(policy.tier), &policy.name, Arg::from(value));
    view.language.paragraph("help by-policy", sentence)
}

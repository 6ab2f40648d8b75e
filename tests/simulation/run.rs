//! A run that a test drives and questions.

use std::rc::Rc;

use amqp_lab::{
    amqp::{Address, Millis},
    broker::Queue,
    formats::scenario::parse,
    sim::{Action, ConsumerSpec, Draft, Edit, Event, ProducerSpec, Scenario, Timeline},
};

/// Asserts that one of the run's events so far matches the pattern.
macro_rules! assert_event {
    ($run:expr, $($pattern:tt)+) => {{
        let events: Vec<_> = $run.events().collect();
        assert!(events.iter().any(|event| matches!(event, $($pattern)+)), "no such event in {events:#?}");
    }};
}

/// Asserts that one of the broker's facts so far matches the pattern.
macro_rules! assert_fact {
    ($run:expr, $pattern:pat $(if $guard:expr)?) => {
        assert_event!($run, amqp_lab::sim::Event::Broker($pattern) $(if $guard)?)
    };
}

pub struct Run(pub Timeline);

pub fn address(name: &'static str) -> Address {
    Address::in_default_vhost(name.into())
}

impl Run {
    /// From the fields of a scenario file.
    pub fn of(fields: &str) -> Self {
        Self(Timeline::new(Rc::new(parse(&format!(r#"{{"version": 1, {fields}}}"#)).unwrap())))
    }

    pub fn scenario(&self) -> Rc<Scenario> {
        self.0.simulation().scenario().clone()
    }

    pub fn act(&mut self, action: Action) -> &mut Self {
        self.0.act(action).unwrap();
        self
    }

    pub fn edit(&mut self, edit: Edit) -> &mut Self {
        self.act(Action::Edit(vec![edit]))
    }

    pub fn connect(&mut self, consumer: &'static str, connected: bool) -> &mut Self {
        self.consumer(consumer, |it| it.connected = connected)
    }

    pub fn consumer(&mut self, name: &'static str, change: impl FnOnce(&mut ConsumerSpec)) -> &mut Self {
        self.edit(Edit::change(self.scenario().consumer(&name.into()).unwrap(), change))
    }

    pub fn producer(&mut self, change: impl FnOnce(&mut ProducerSpec)) -> &mut Self {
        self.edit(Edit::change(&self.scenario().producers[0], change))
    }

    pub fn queue(&self, name: &'static str) -> &Queue {
        self.0.simulation().queue(&address(name)).unwrap()
    }

    pub fn batch(&mut self) -> &mut Self {
        let producer = &self.scenario().producers[0];
        self.act(Action::Send { producer: producer.name.clone(), drafts: producer.batch(0) })
    }

    pub fn send(&mut self, key: &'static str) -> &mut Self {
        let drafts = vec![Draft { routing_key: key.into(), ..Draft::default() }];
        self.act(Action::Send { producer: self.scenario().producers[0].name.clone(), drafts }).rest()
    }

    pub fn until(&mut self, time: Millis) -> &mut Self {
        self.0.run_until(time, |_| false);
        self
    }

    pub fn rest(&mut self) -> &mut Self {
        self.until(Millis::MAX)
    }

    pub fn events(&self) -> impl Iterator<Item = Event> {
        self.0.steps(self.0.span()).map(|step| step.event)
    }

    pub fn received(&self, name: &str) -> Vec<u64> {
        let to_them = |event| match event {
            Event::Received { client, message, .. } if client.as_str() == name => Some(message.0),
            _ => None,
        };
        self.events().filter_map(to_them).collect()
    }

    pub fn ready(&self, queue: &'static str) -> usize {
        self.queue(queue).ready_count()
    }
}

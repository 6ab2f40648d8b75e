//! A consumer: its callback, and its subscriptions.

use super::{Branch, Condition, Planner, Statement};
use crate::{
    formats::code::{CodeComment, Target},
    sim::{Answer, ConsumerSpec, RequeueMethod, Rule},
    topic::{self, Token},
};

impl<'a> Planner<'a> {
    pub(super) fn consumer(&mut self, consumer: &'a ConsumerSpec) {
        let ConsumerSpec { name, login, queues, .. } = consumer;
        if queues.is_empty() && !self.owns_a_queue(name) {
            return self.plan.notes.push(CodeComment::NoQueues(name.clone()));
        }
        let mut who = self.identifiers.actor(name, "callback");
        let mut statements = self.connect(&mut who, login, false);
        statements.extend(self.exclusive_queues(name));
        statements.extend(self.subscriptions(consumer));
        self.section(Some(CodeComment::Consumer(name.clone())), who, statements);
    }

    pub(super) fn subscriptions(&mut self, consumer: &'a ConsumerSpec) -> Vec<Statement<'a>> {
        let ConsumerSpec { name, login, queues, prefetch, global_prefetch, auto_ack, .. } = consumer;
        let mut statements = Vec::new();
        if !queues.is_empty() {
            if *prefetch > 0 {
                statements.push(Statement::Prefetch { count: *prefetch, global: *global_prefetch });
            }
            if consumer.blocks_connection && self.target != Target::Python {
                self.plan.notes.push(CodeComment::DoesNotBlock(name.clone()));
            }
            let overlaps = *auto_ack || *prefetch != 1 || queues.len() > 1;
            let mut body = vec![
                Statement::Report,
                Statement::Work { time: consumer.work_ms, blocks: consumer.blocks_connection },
            ];
            body.extend(self.decision(consumer));
            statements.push(Statement::Callback { overlaps, body });
            for name in queues {
                let queue = self.queue(&login.address(name));
                let arguments = consumer.arguments(self.start.is_stream(&login.address(name)));
                statements.push(Statement::Consume { name, queue, consumer, arguments });
            }
            statements.push(Statement::Listen);
        }
        statements
    }

    fn decision(&mut self, consumer: &'a ConsumerSpec) -> Vec<Statement<'a>> {
        if consumer.auto_ack && !consumer.replies && consumer.forward.is_none() {
            return Vec::new();
        }
        let rules =
            consumer.rules.iter().enumerate().map(|(at, rule)| (Some(at), conditions(rule), rule.answer));
        let mut branches = Vec::new();
        for (rule, conditions, answer) in rules.chain([(None, Vec::new(), consumer.answer)]) {
            let body = vec![Statement::Conclusion(rule, self.conclusion(consumer, answer))];
            let is_last = conditions.is_empty();
            if is_last && branches.is_empty() {
                return body;
            }
            branches.push(Branch { conditions, body });
            if is_last {
                break;
            }
        }
        vec![Statement::Choose(branches)]
    }

    fn conclusion(&mut self, consumer: &'a ConsumerSpec, answer: Answer) -> Vec<Statement<'a>> {
        let mut statements = Vec::new();
        if !answer.is_failure() {
            let samples = || self.scenario.producers.iter().flat_map(|it| &it.samples);
            let forward = |to| Statement::Forward {
                to,
                drops_user_id: samples().any(|it| it.properties.user_id.is_some()),
            };
            statements.extend(consumer.replies.then_some(Statement::Reply));
            statements.extend(consumer.forward.as_ref().map(forward));
        }
        if !consumer.auto_ack && answer == Answer::Ask {
            self.note_once(CodeComment::NobodyToAsk(consumer.name.clone()));
        }
        statements.extend(match answer {
            _ if consumer.auto_ack => answer.is_failure().then_some(Statement::Comment(CodeComment::Failed)),
            Answer::Ack | Answer::Ask => Some(Statement::Ack),
            Answer::Requeue => Some(match consumer.requeues_with {
                RequeueMethod::Nack => Statement::Nack,
                RequeueMethod::Reject => Statement::Reject { requeue: true },
            }),
            Answer::Reject => Some(Statement::Reject { requeue: false }),
            Answer::Never => Some(Statement::Comment(CodeComment::Unanswered)),
        });
        statements
    }
}

fn conditions(rule: &Rule) -> Vec<Condition<'_>> {
    let key = rule.key.as_ref().map(|pattern| {
        let is_plain = topic::tokens(pattern).all(|token| matches!(token, Token::Word(_)));
        if is_plain { Condition::KeyIs(pattern) } else { Condition::KeyMatches(pattern) }
    });
    let attempts = rule.attempts.map(Condition::AttemptsUpTo);
    [key, attempts, rule.percent.map(Condition::Percent)].into_iter().flatten().collect()
}

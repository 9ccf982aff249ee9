//! Takes the page's messages, and answers its questions.

use std::collections::BTreeMap;

use super::protocol::{Message, Question, Reply};
use super::{Engine, queries};

#[derive(Default)]
pub struct Service {
    pub engine: Engine,
    watches: BTreeMap<u32, Watch>,
    asks: Vec<(u32, Question)>,
}

struct Watch {
    question: Question,
    /// The engine's revision when the question was last answered.
    answered_at: Option<u32>,
    answer: Option<Vec<u8>>,
}

impl Service {
    /// Analyses what has changed. [`Service::answer`] must follow.
    pub fn accept(&mut self, message: Message) {
        for (id, question) in message.watches {
            let answer = self.watches.remove(&id).and_then(|watch| watch.answer);
            self.watches.extend(question.map(|question| (id, Watch { question, answered_at: None, answer })));
        }
        if message.reset {
            // An answer about another workspace is news even if it reads the same.
            self.watches.values_mut().for_each(|watch| watch.answer = None);
        }
        self.engine.update(message.reset, message.files, message.request);
        message.baseline.into_iter().for_each(|baseline| self.engine.set_baseline(baseline));
        self.asks = message.asks;
    }

    /// Each answer goes out as soon as it is ready, so a slow one does not hold the picture back.
    pub fn answer(&mut self, reply: &mut dyn FnMut(Reply)) {
        for (id, question) in self.asks.drain(..) {
            reply(Reply::Answer(id, &queries::answer(&question, &mut self.engine)));
        }
        let now = Some(self.engine.revision());
        while let Some((id, watch)) = self
            .watches
            .iter_mut()
            .filter(|(_, watch)| watch.answered_at != now)
            .min_by_key(|(_, watch)| watch.question.kind)
        {
            watch.answered_at = now;
            let answer = queries::answer(&watch.question, &mut self.engine);
            if watch.answer.as_ref() != Some(&answer) {
                reply(Reply::Answer(*id, watch.answer.insert(answer)));
            }
        }
        reply(Reply::Done { loading: self.engine.is_loading() });
    }
}

//! Takes the page's messages, and answers its questions.

use std::collections::BTreeMap;

use super::{Message, Question, Reply, queries};
use crate::service::Service;
use crate::sorting::Sorting;

#[derive(Default)]
pub struct Responder {
    pub service: Service,
    watches: BTreeMap<u32, Watch>,
    asks: Vec<(u32, Question)>,
}

struct Watch {
    question: Question,
    /// The service's revision when the question was last answered.
    answered_at: Option<u32>,
    answer: Option<Vec<u8>>,
}

impl Responder {
    /// Analyses what has changed. [`Responder::answer`] must follow.
    pub fn accept(&mut self, message: Message) {
        for (id, question) in message.watches {
            let answer = self.watches.remove(&id).and_then(|watch| watch.answer);
            if let Some(question) = question {
                self.watches.insert(id, Watch { question, answered_at: None, answer });
            }
        }
        if message.reset {
            // An answer about another workspace is news even if it reads the same.
            for watch in self.watches.values_mut() {
                watch.answer = None;
            }
        }
        self.service.update(message.reset, message.files, message.request);
        self.service.update_logs(message.logs);
        if let Some(baseline) = message.baseline {
            self.service.set_baseline(baseline);
        }
        self.asks = message.asks;
    }

    /// Each answer goes out as soon as it is ready, so a slow one does not hold the picture back.
    pub fn answer(&mut self, reply: &mut dyn FnMut(Reply)) {
        for (id, question) in self.asks.drain(..) {
            reply(Reply::Answer(id, &queries::answer(&question, &mut self.service)));
        }
        let now = Some(self.service.revision());
        let mut due = Vec::from_iter(self.watches.iter_mut().filter(|(_, watch)| watch.answered_at != now));
        due.order_by_key(|(_, watch)| watch.question.kind);
        for (id, watch) in due {
            watch.answered_at = now;
            let answer = queries::answer(&watch.question, &mut self.service);
            if watch.answer.as_ref() != Some(&answer) {
                reply(Reply::Answer(*id, watch.answer.insert(answer)));
            }
        }
        reply(Reply::Done { loading: self.service.is_loading() });
    }
}

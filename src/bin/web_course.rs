//! The course, as a screen that the page fetches when it is opened.

amqp_lab::lazy_screen!(amqp_lab::ui::CourseScreen, amqp_lab::ui::Desks);

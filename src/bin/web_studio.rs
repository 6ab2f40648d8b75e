//! The sandbox and the course, as a screen that the page fetches when either is opened.

amqp_lab::lazy_screen!(amqp_lab::ui::StudioScreen, amqp_lab::ui::Rooms);

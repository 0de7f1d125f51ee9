from emdi_app.dashboard.navigation import navigation

navigation().run()

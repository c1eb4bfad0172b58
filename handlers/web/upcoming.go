package web

func (s *site) upcomingRoutes() {}

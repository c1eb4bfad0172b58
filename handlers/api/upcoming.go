package api

func (s *server) upcomingRoutes() {}

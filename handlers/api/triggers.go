package api

func (s *server) triggerRoutes() {}

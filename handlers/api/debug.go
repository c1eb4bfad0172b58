package api

func (s *server) debugRoutes() {}

package api

func (s *server) dataRoutes() {}

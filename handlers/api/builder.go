package api

func (s *server) builderRoutes() {}

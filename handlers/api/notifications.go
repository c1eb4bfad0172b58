package api

func (s *server) notificationRoutes() {}

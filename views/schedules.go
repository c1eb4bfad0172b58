package views

func (Flash) scheduleText() string { return "" }

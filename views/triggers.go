package views

func (Flash) triggerText() string { return "" }
